package io.hocket.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingTest {
    private final Setting<Long> size = Setting.number("hocket.test.size", "2k", 1, 1 << 30, "A size");

    @Test
    void aPropertyOverridesTheDefault() {
        assertThat(size.get()).isEqualTo(2048);
        System.setProperty(size.name(), " 3 M ");
        try {
            assertThat(size.get()).isEqualTo(3 << 20);
        } finally {
            System.clearProperty(size.name());
        }
        assertThat(size.variable()).isEqualTo("HOCKET_TEST_SIZE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "2g", "many", "k", "", "99999999999999g"})
    void badValuesNameTheSettingAndItsLimits(String text) {
        assertThatThrownBy(() -> size.parse(text)).hasMessageContainingAll("hocket.test.size", "1 to 1073741824");
    }
}
