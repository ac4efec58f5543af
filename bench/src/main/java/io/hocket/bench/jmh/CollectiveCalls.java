package io.hocket.bench.jmh;

import io.hocket.Op;
import io.hocket.Span;
import org.openjdk.jmh.annotations.Benchmark;

/// What a collective costs before any rank is waited for. One rank combines nothing, so only small data is timed.
public class CollectiveCalls extends OneRank {
    private final Span in = Span.of(new double[1]);
    private final Span out = Span.of(new double[1]);

    @Benchmark
    public void barrier() {
        world.barrier();
    }

    @Benchmark
    public void broadcast() {
        world.broadcast(in, 0);
    }

    @Benchmark
    public void allReduce() {
        world.allReduce(in, out, Op.SUM);
    }
}
