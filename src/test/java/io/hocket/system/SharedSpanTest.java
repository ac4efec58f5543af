package io.hocket.system;

import static io.hocket.system.CollectivesTest.assertPasses;

import org.junit.jupiter.api.Test;

class SharedSpanTest {
    @Test
    void closingNeverExposesOtherData() {
        assertPasses(Jobs.of(2, SharedSpanProgram.class));
    }
}
