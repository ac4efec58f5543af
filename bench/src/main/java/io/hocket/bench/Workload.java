package io.hocket.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hocket.Comm;
import java.util.function.LongConsumer;

/// One case's loops on one rank. Each case has its own, so that a step is a direct call as in a user's program.
abstract class Workload {
    final Comm world;
    final int rank;
    final int ranks;
    final int next;
    final int previous;
    final int bytes;
    final Buffer in;
    final Buffer out;
    /// Counts steps alike on every rank, so that the touch mode's data changes with each.
    int turn;

    /// What is timed and checked: [#run], or the same calls in package `mpi`.
    LongConsumer loop = this::run;

    private final Trial trial;

    Workload(Fixture fixture) {
        world = fixture.world();
        rank = world.rank();
        ranks = world.size();
        next = (rank + 1) % ranks;
        previous = (rank + ranks - 1) % ranks;
        trial = fixture.trial();
        bytes = trial.bytes();
        in = fixture.in();
        out = fixture.out();
    }

    /// Runs the case without looking at its data.
    abstract void run(long steps);

    /// Runs the case, writing all that is sent and checking all that is received. Cases with usual sizes have this.
    void runTouching(long steps) {
        throw new UnsupportedOperationException(trial.kind() + " has no touch mode");
    }

    /// Has [#loop] move data that differs from place to place and from what the buffers held, and checks it.
    abstract void check();

    /// Frees what the case made. Collective.
    void close() {
        in.close();
        out.close();
    }

    /// Roots rotate, so that calls cannot run ahead of each other.
    final int nextRoot() {
        return Integer.remainderUnsigned(turn++, ranks);
    }

    final void runOnce() {
        loop.accept(1);
    }

    final void require(boolean right) {
        if (!right) throw new IllegalStateException("rank %d got a wrong result in %s".formatted(rank, trial));
    }

    /// Writes the random bytes of `seed` into one message's place in `buffer`.
    final void writePattern(Buffer buffer, int block, long seed) {
        long start = (long) block * bytes;
        for (long i = 0; i < bytes; i++) buffer.memory.set(JAVA_BYTE, buffer.place(start + i), patternAt(i, seed));
    }

    /// Checks that one message's place in [#in] holds the random bytes of `seed`.
    final void requirePattern(int block, long seed) {
        long start = (long) block * bytes;
        for (long i = 0; i < bytes; i++) require(in.memory.get(JAVA_BYTE, in.place(start + i)) == patternAt(i, seed));
    }

    /// The top byte of a product with an odd constant depends on every bit of the other factor.
    private static byte patternAt(long index, long seed) {
        long mixed = (index + ((seed + 1) << 32)) * 0x9E3779B97F4A7C15L;
        return (byte) (((mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L) >>> 56);
    }
}
