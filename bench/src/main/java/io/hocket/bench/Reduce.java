package io.hocket.bench;

import io.hocket.Op;

/// The ranks take turns to get the sums.
final class Reduce extends SumWorkload {
    Reduce(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; i < steps; i++) world.reduce(terms, sums, Op.SUM, nextRoot());
    }

    @Override
    void check() {
        writeTerms();
        loop.accept(ranks);
        requireSums(0, ranks);
    }
}
