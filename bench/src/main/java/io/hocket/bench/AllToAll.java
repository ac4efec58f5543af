package io.hocket.bench;

import static io.hocket.bench.Buffer.repeated;

import io.hocket.Span;

/// Every rank sends a different block to each.
final class AllToAll extends Workload {
    private final Span incoming = in.span(0, bytes * ranks);
    private final Span outgoing = out.span(0, bytes * ranks);

    AllToAll(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; i < steps; i++) world.allToAll(outgoing, incoming);
    }

    @Override
    void runTouching(long steps) {
        for (long i = 0; i < steps; i++) {
            long base = turn++;
            for (int to = 0; to < ranks; to++) out.fill(to * bytes, bytes, repeated(base + pair(rank, to)));
            world.allToAll(outgoing, incoming);
            for (int from = 0; from < ranks; from++) {
                require(in.holds(from * bytes, bytes, repeated(base + pair(from, rank))));
            }
        }
    }

    @Override
    void check() {
        for (int to = 0; to < ranks; to++) writePattern(out, to, pair(rank, to));
        runOnce();
        for (int from = 0; from < ranks; from++) requirePattern(from, pair(from, rank));
    }

    private long pair(int from, int to) {
        return (long) from * ranks + to;
    }
}
