package io.hocket.system;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.HocketException;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/// Uses shared spans on two ranks, before, while and after closing them.
final class SharedSpanProgram {
    private static final int COUNT = 200_000;

    private SharedSpanProgram() {}

    static void main() {
        Hocket.run(world -> {
            reusedMemoryIsZeroedAndNeverStale(world);
            closeDuringATransferGivesItsDataOrAnError(world);
            useAfterCloseThrows(world);
            assertThatExceptionOfType(HocketException.class)
                    .isThrownBy(() -> world.allocate(Type.LONG, -5))
                    .withMessageContaining("-5");
            if (world.rank() == 0) System.out.println("passed");
        });
    }

    private static void reusedMemoryIsZeroedAndNeverStale(Comm world) {
        for (long round = 1; round <= 20; round++) {
            long count = COUNT / (1 + round % 3);
            try (SharedSpan in = world.allocate(Type.LONG, count);
                    SharedSpan out = world.allocate(Type.LONG, count)) {
                assertHolds(in, 0);
                assertHolds(out, 0);
                fill(in, round * (world.rank() + 1));
                int peer = 1 - world.rank();
                world.sendReceive(in, peer, 0, out, peer, 0);
                assertHolds(out, round * (peer + 1));
                world.allReduce(in, out, Op.SUM);
                assertHolds(out, 3 * round);
                world.broadcast(in, 1);
                assertHolds(in, 2 * round);
            }
        }
    }

    /// The sender closes its span and fills a new one before the receiver asks for the data.
    private static void closeDuringATransferGivesItsDataOrAnError(Comm world) {
        if (world.rank() == 0) {
            Request sending;
            try (SharedSpan span = world.allocate(Type.LONG, COUNT)) {
                fill(span, 11);
                sending = world.startSend(span, 1, 0);
            }
            try (SharedSpan next = world.allocate(Type.LONG, COUNT)) {
                fill(next, 22);
                world.barrier();
                succeedsOrSaysClosed(sending::await);
            }
        } else {
            world.barrier();
            try (SharedSpan span = world.allocate(Type.LONG, COUNT)) {
                boolean arrived = succeedsOrSaysClosed(() -> world.receive(span, 0, 0));
                if (arrived) assertHolds(span, 11);
                else assertThat(span.memory().toArray(JAVA_LONG)).doesNotContain(22);
            }
        }
    }

    private static boolean succeedsOrSaysClosed(Runnable transfer) {
        try {
            transfer.run();
            return true;
        } catch (HocketException e) {
            assertThat(e).hasMessageContaining("closed");
            return false;
        }
    }

    private static void useAfterCloseThrows(Comm world) {
        SharedSpan closed = world.allocate(Type.LONG, COUNT);
        MemorySegment memory = closed.memory();
        List<Span> views = List.of(closed, closed.slice(1, 1), closed.strided(0, 100, 2), closed.indexed(5, 3));
        closed.close();
        closed.close();
        try (SharedSpan next = world.allocate(Type.LONG, COUNT)) {
            fill(next, 33);
            assertThatIllegalStateException().isThrownBy(() -> memory.set(JAVA_LONG, 0, 1));
            int peer = 1 - world.rank();
            for (Span view : views) {
                for (Runnable use : List.<Runnable>of(
                        () -> world.send(view, peer, 0),
                        () -> world.startReceive(view, peer, 0).await(),
                        () -> world.broadcast(view, 0),
                        () -> world.allReduce(view, view, Op.SUM))) {
                    assertThatExceptionOfType(HocketException.class)
                            .isThrownBy(use::run)
                            .withMessageContaining("closed");
                }
            }
            world.allReduce(next, next, Op.SUM);
            assertHolds(next, 66);
        }
    }

    private static void fill(SharedSpan span, long value) {
        for (long i = 0; i < span.count(); i++) span.memory().setAtIndex(JAVA_LONG, i, value);
    }

    private static void assertHolds(SharedSpan span, long value) {
        long[] values = span.memory().toArray(JAVA_LONG);
        assertThat(Arrays.stream(values).distinct()).containsExactly(value);
    }
}
