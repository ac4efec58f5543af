package io.hocket.system.junit;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.jmh.RanksBenchmark;
import io.hocket.spawnd.client.JvmFlags;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.annotations.Fork;

/// Benchmarks are run by `BenchTest` and by the downstream project.
class RanksBenchmarkTest {
    @Test
    void forksGetTheFlagsThatRanksDo() {
        assertThat(RanksBenchmark.class.getAnnotation(Fork.class).jvmArgsPrepend())
                .containsExactlyElementsOf(JvmFlags.required().stream()
                        .filter(flag -> !flag.contains("PerfData"))
                        .toList());
    }
}
