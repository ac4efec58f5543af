package io.hocket.bench;

import static io.hocket.bench.Buffer.repeated;

import io.hocket.Span;

/// Every rank gets one block from each.
final class AllGather extends Workload {
    private final Span all = in.span(0, bytes * ranks);
    private final Span mine = out.span(0, bytes);

    AllGather(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; i < steps; i++) world.allGather(mine, all);
    }

    @Override
    void runTouching(long steps) {
        for (long i = 0; i < steps; i++) {
            long base = turn++;
            out.fill(0, bytes, repeated(base + rank));
            world.allGather(mine, all);
            for (int from = 0; from < ranks; from++) require(in.holds(from * bytes, bytes, repeated(base + from)));
        }
    }

    @Override
    void check() {
        writePattern(out, 0, rank);
        runOnce();
        for (int from = 0; from < ranks; from++) requirePattern(from, from);
    }
}
