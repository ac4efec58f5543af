package io.hocket.bench;

import io.hocket.Op;
import java.util.concurrent.locks.LockSupport;

/// All ranks meet.
final class Barrier extends Workload {
    private static final long LATENESS_NANOS = 5_000_000;

    Barrier(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; i < steps; i++) world.barrier();
    }

    @Override
    void runTouching(long steps) {
        run(steps);
    }

    /// Nobody may leave before a late rank has come. The JVMs of one Linux host read the same monotonic clock.
    @Override
    void check() {
        if (rank == ranks - 1) LockSupport.parkNanos(LATENESS_NANOS);
        long came = System.nanoTime();
        runOnce();
        long left = System.nanoTime();
        require(world.allReduce(came, Op.MAX) <= left);
    }
}
