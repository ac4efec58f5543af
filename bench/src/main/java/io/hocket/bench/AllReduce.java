package io.hocket.bench;

import io.hocket.Op;

/// Every rank gets the sums.
final class AllReduce extends SumWorkload {
    private final double sumOfRanks = ranks * (ranks - 1.0) / 2;

    AllReduce(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; i < steps; i++) world.allReduce(terms, sums, Op.SUM);
    }

    @Override
    void runTouching(long steps) {
        for (long i = 0; i < steps; i++) {
            double base = turn++ & 0xff;
            out.fill(0, bytes, Double.doubleToRawLongBits(base + rank));
            world.allReduce(terms, sums, Op.SUM);
            require(in.holds(0, bytes, Double.doubleToRawLongBits(base * ranks + sumOfRanks)));
        }
    }

    @Override
    void check() {
        writeTerms();
        runOnce();
        requireSums(0, ranks);
    }
}
