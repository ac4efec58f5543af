package io.hocket.bench;

import io.hocket.Type;

/// Rank 0 adds to a counter, and flushes.
final class FetchAndAdd extends WindowWorkload {
    private long added;

    FetchAndAdd(Fixture fixture) {
        super(fixture, Type.LONG);
    }

    @Override
    void run(long steps) {
        for (long i = 0; rank == 0 && i < steps; i++) {
            require(window.getAndAdd(1, 1, 0) == added++);
            window.flush(1);
        }
    }

    @Override
    void runTouching(long steps) {
        run(steps);
    }

    @Override
    void check() {
        if (rank == 0) require(window.getAndAdd(0, 1, 0) == added);
    }
}
