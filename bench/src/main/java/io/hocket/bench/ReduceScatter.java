package io.hocket.bench;

import io.hocket.Op;

/// Every rank gets one block of the sums.
final class ReduceScatter extends SumWorkload {
    ReduceScatter(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; i < steps; i++) world.reduceScatter(terms, sums, Op.SUM);
    }

    @Override
    void check() {
        writeTerms();
        runOnce();
        requireSums(rank * sums.count(), ranks);
    }
}
