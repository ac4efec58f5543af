package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.Span;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.function.BiConsumer;

/// Blocking calls allocate nothing in steady state, on the caller's thread or any other.
class MessageAllocationTest extends MessageChecks {
    private static final int CALLS = 1_000;
    private static final int MAX_BATCHES = 300;

    private int turn;

    MessageAllocationTest() {
        super(2, "-Xbatch"); // So that the steady state comes after a number of calls, not after a time.
    }

    @Check
    void sendAndReceive(Comm world) {
        assertNoAllocation(world, (out, in) -> pingPong(world, out, in, 0));
    }

    @Check
    void sendAndReceiveWithChangingTags(Comm world) {
        assertNoAllocation(world, (out, in) -> pingPong(world, out, in, turn++));
    }

    private static void pingPong(Comm world, Span out, Span in, int tag) {
        if (world.rank() == 0) world.send(out, 1, tag);
        world.receive(in, 1 - world.rank(), tag);
        if (world.rank() == 1) world.send(out, 0, tag);
    }

    @Check
    void sendSynchronous(Comm world) {
        assertNoAllocation(world, (out, in) -> {
            if (world.rank() == 0) world.sendSynchronous(out, 1, 0);
            else world.receive(in, 0, 0);
        });
    }

    @Check
    void sendReceive(Comm world) {
        assertNoAllocation(world, (out, in) -> world.sendReceive(out, 1 - world.rank(), 0, in, 1 - world.rank(), 0));
    }

    @Check
    void barrier(Comm world) {
        assertNoAllocation(world, (_, _) -> world.barrier());
    }

    @Check
    void broadcast(Comm world) {
        assertNoAllocation(world, (out, _) -> world.broadcast(out, turn++ % 2));
    }

    @Check
    void allReduce(Comm world) {
        assertNoAllocation(world, (out, in) -> world.allReduce(out, in, Op.SUM));
    }

    @Check
    void allReduceOfOneValue(Comm world) {
        assertNoAllocation(world, (_, _) -> world.allReduce(1.0, Op.SUM));
    }

    /// The least object is 16 bytes, so less than a byte a call is no object for each; measuring itself takes some.
    private static void assertNoAllocation(Comm world, BiConsumer<Span, Span> call) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int count : new int[] {1, 128, 32_768}) {
            Span out = Span.of(new double[count]);
            Span in = Span.of(new double[count]);
            long allocated = Long.MAX_VALUE;
            for (int batch = 0; batch < MAX_BATCHES && allocated >= CALLS; batch++) {
                long[] ids = Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> !thread.getName().equals(MessageRank.WATCHDOG))
                        .mapToLong(Thread::threadId)
                        .toArray();
                long[] before = threads.getThreadAllocatedBytes(ids);
                for (int i = 0; i < CALLS; i++) call.accept(out, in);
                long[] after = threads.getThreadAllocatedBytes(ids);
                Arrays.setAll(after, i -> Math.max(0, after[i] - before[i]));
                allocated = world.allReduce(Arrays.stream(after).sum(), Op.MAX);
            }
            assertThat(allocated)
                    .as("bytes allocated in %d calls on %d doubles", CALLS, count)
                    .isLessThan(CALLS);
        }
    }
}
