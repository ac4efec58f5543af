package io.hocket.bench;

import io.hocket.Comm;
import io.hocket.Op;
import java.util.Arrays;
import java.util.function.LongConsumer;

/// The method of `mpi-baseline.c`: the median of seven rounds, each the slowest rank's mean over at least 30 ms.
/// All ranks call these methods together, with a loop that runs a given number of steps.
final class Rounds {
    private static final int ROUNDS = 7;
    private static final long ROUND_NANOS = 30_000_000;
    /// Warming up in many short calls gets the loop compiled as a whole method, not only replaced on the stack.
    private static final long WARM_UP_CALL_NANOS = 50_000;

    private static final long QUIET_NANOS = 200_000_000;
    private static final long MAX_WARM_UP_NANOS = 10_000_000_000L;
    private static final int LOOKS_AT_COMPILER_PER_QUIET = 2;
    /// Compilers count as quiet while they take less than one part in this many of the time.
    private static final int QUIET_SHARE = 50;

    /// A brief run takes this many times less time over everything.
    private static final int BREVITY = 50;

    private final Comm world;
    private final int haste;

    Rounds(Comm world, boolean brief) {
        this.haste = brief ? BREVITY : 1;
        this.world = world;
    }

    long shortened(long nanos) {
        return nanos / haste;
    }

    /// Runs the loop until no rank's JIT compiler has had work for a while.
    void warmUp(LongConsumer loop) {
        long total = 0;
        long quiet = 0;
        long compiled = world.allReduce(Compilers.nanos(), Op.SUM);
        while (quiet < shortened(QUIET_NANOS) && total < shortened(MAX_WARM_UP_NANOS)) {
            long nanos = runInShortCalls(loop, shortened(QUIET_NANOS) / LOOKS_AT_COMPILER_PER_QUIET);
            long now = world.allReduce(Compilers.nanos(), Op.SUM);
            quiet = Math.abs(now - compiled) < nanos / QUIET_SHARE ? quiet + nanos : 0;
            total += nanos;
            compiled = now;
        }
    }

    private long runInShortCalls(LongConsumer loop, long atLeastNanos) {
        long total = 0;
        for (long steps = 1; total < atLeastNanos; ) {
            long nanos = slowestNanos(loop, steps);
            if (nanos < WARM_UP_CALL_NANOS) steps *= 2;
            total += nanos;
        }
        return total;
    }

    double medianNanosPerStep(LongConsumer loop) {
        long steps = 1;
        slowestNanos(loop, steps);
        while (slowestNanos(loop, steps) < shortened(ROUND_NANOS)) steps *= 2;
        long[] rounds = new long[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) rounds[i] = slowestNanos(loop, steps);
        Arrays.sort(rounds);
        return (double) rounds[ROUNDS / 2] / (double) steps;
    }

    private long slowestNanos(LongConsumer loop, long steps) {
        world.barrier();
        long start = System.nanoTime();
        loop.accept(steps);
        return world.allReduce(System.nanoTime() - start, Op.MAX);
    }
}
