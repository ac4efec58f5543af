package io.hocket.system;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/// Counts are `long`.
@Overlaps
class MessageHugeTest extends MessageChecks {
    private static final long BYTES = 3L << 30;

    MessageHugeTest() {
        super(2, "-DmemoryCapMiB=4096");
    }

    /// With small pages, most of the time goes on page faults.
    @Override
    protected Jobs adjust(Jobs job) {
        return job.env("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
    }

    @Check
    void threeGibibytesArrive(Comm world) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(BYTES, 8);
            Span span = Span.of(memory, Type.BYTE);
            if (world.rank() == 0) {
                for (long i = 0; i < BYTES / 8; i++) memory.setAtIndex(JAVA_LONG, i, word(i));
                world.send(span, 1, 0);
            } else {
                assertThat(world.probe(0, 0).count()).isEqualTo(BYTES);
                assertThat(world.receive(span, 0, 0).count()).isEqualTo(BYTES);
                long right = 0;
                while (right < BYTES / 8 && memory.getAtIndex(JAVA_LONG, right) == word(right)) right++;
                assertThat(right).as("words before the first wrong one").isEqualTo(BYTES / 8);
            }
        }
    }

    private static long word(long index) {
        return (index + 1) * 0x9e3779b97f4a7c15L;
    }
}
