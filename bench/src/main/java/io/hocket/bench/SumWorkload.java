package io.hocket.bench;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import io.hocket.Span;

/// A case that adds doubles. The checked ones are whole numbers, whose sum is exact in any order.
abstract class SumWorkload extends Workload {
    final Span sums = in.span(0, bytes);
    final Span terms;

    SumWorkload(Fixture fixture) {
        super(fixture);
        terms = out.span(0, bytes * fixture.trial().kind().blocks(ranks));
    }

    final void writeTerms() {
        for (long i = 0; i < terms.count(); i++) out.memory.set(JAVA_DOUBLE, out.place(8 * i), -1.0 - i - rank);
    }

    /// Checks the sums of the terms from index `from` on, over the first `count` ranks.
    final void requireSums(long from, int count) {
        for (long i = 0; i < sums.count(); i++) {
            double sum = (-1.0 - from - i) * count - count * (count - 1.0) / 2;
            require(in.memory.get(JAVA_DOUBLE, in.place(8 * i)) == sum);
        }
    }
}
