package io.hocket.bench;

import io.hocket.Op;

/// Every rank gets the sums over the ranks up to itself.
final class Scan extends SumWorkload {
    Scan(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; i < steps; i++) world.scan(terms, sums, Op.SUM);
    }

    @Override
    void check() {
        writeTerms();
        runOnce();
        requireSums(0, rank + 1);
    }
}
