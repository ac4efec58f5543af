package io.hocket.bench;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import io.hocket.Op;
import io.hocket.Span;

/// A sum of doubles. The checked ones are whole numbers, whose sum is exact in any order.
final class AllReduce extends Workload {
    private final Span sums = in.span(0, bytes);
    private final Span terms = out.span(0, bytes);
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
            out.fill(0, bytes, doubleToRawLongBits(base + rank));
            world.allReduce(terms, sums, Op.SUM);
            require(in.holds(0, bytes, doubleToRawLongBits(base * ranks + sumOfRanks)));
        }
    }

    @Override
    void check() {
        for (int i = 0; i < terms.count(); i++) out.memory.setAtIndex(JAVA_DOUBLE, i, -1.0 - i - rank);
        runOnce();
        for (int i = 0; i < sums.count(); i++) {
            require(in.memory.getAtIndex(JAVA_DOUBLE, i) == (-1.0 - i) * ranks - sumOfRanks);
        }
    }
}
