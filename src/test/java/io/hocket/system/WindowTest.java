package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.Window;
import io.hocket.junit.RanksTest;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/// Windows whose memory is reached directly, through messages, and both ways at once.
class WindowTest {
    private static final int LARGE = 100_000;
    private static final int ROUNDS = 200;
    private static final Op PLUS = Op.ofLongs("plus", true, Long::sum);

    @RanksTest(3)
    void allocatedMemoryIsShared(Comm world) {
        try (Window window = world.allocateWindow(Type.LONG, LARGE + world.rank())) {
            check(world, window);
        }
    }

    @RanksTest(3)
    void arraysAreServedBesideSharedSpans(Comm world) {
        int count = LARGE + world.rank();
        try (Window window =
                world.window(world.rank() == 2 ? world.allocate(Type.LONG, count) : Span.of(new long[count]))) {
            check(world, window);
        }
    }

    private static void check(Comm world, Window window) {
        int next = (world.rank() + 1) % 3;
        assertThat(window.count(next)).isEqualTo(LARGE + next);
        updatesAreAtomic(world, window);

        long[] sent = new Random(world.rank()).longs(LARGE).toArray();
        window.put(Span.of(sent), next, 0);
        window.fence();
        long[] got = new long[LARGE];
        window.get(Span.of(got), (next + 1) % 3, 0);
        assertThat(Arrays.equals(got, new Random(next).longs(LARGE).toArray())).isTrue();

        assertThatThrownBy(() -> window.put(Span.of(sent), next, 3)).hasMessageContaining("outside");
        assertThatThrownBy(() -> window.put(Span.of(new int[1]), next, 0))
                .hasMessageContaining("LONG elements, not INT");
        assertThatThrownBy(() -> window.unlock(next)).hasMessageContaining("does not hold");
        window.close();
        assertThatThrownBy(() -> window.getAndAdd(1, next, 0)).hasMessageContaining("closed");
    }

    /// Element 0 is counted up in every atomic way, and element 1 under the lock.
    private static void updatesAreAtomic(Comm world, Window window) {
        Span one = Span.of(new long[] {1});
        long[] value = new long[1];
        for (int round = 0; round < ROUNDS; round++) {
            window.getAndAdd(1, 0, 0);
            window.accumulate(one, 0, 0, Op.SUM);
            window.getAndAccumulate(one, Span.of(value), 0, 0, PLUS);
            for (long expected = -1; expected != value[0]; ) {
                expected = value[0];
                value[0] = window.compareAndExchange(expected, expected + 1, 0, 0);
            }
            window.lock(0);
            window.get(Span.of(value), 0, 1);
            window.put(Span.of(new long[] {value[0] + 1}), 0, 1);
            window.unlock(0);
        }
        window.fence();
        long[] totals = new long[2];
        window.startGet(Span.of(totals), 0, 0);
        window.fence();
        assertThat(totals).containsExactly(4L * ROUNDS * world.size(), (long) ROUNDS * world.size());
    }

    @RanksTest(2)
    void anOwnerThatMakesNoCallsStillServes(Comm world) {
        long[] own = new long[2];
        try (Window window = world.window(Span.of(own))) {
            if (world.rank() == 1) {
                assertThat(window.getAndAdd(5, 0, 1)).isZero();
                window.put(Span.of(new long[] {1}), 0, 0);
                window.flush(0);
                return;
            }
            VarHandle element = MethodHandles.arrayElementVarHandle(long[].class);
            while ((long) element.getVolatile(own, 0) == 0) LockSupport.parkNanos(100_000);
            assertThat(own[1]).isEqualTo(5);
        }
    }
}
