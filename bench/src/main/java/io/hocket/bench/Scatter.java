package io.hocket.bench;

import io.hocket.Span;

/// The ranks take turns to deal one block to each.
final class Scatter extends Workload {
    private final Span mine = in.span(0, bytes);
    private final Span all = out.span(0, bytes * ranks);

    Scatter(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; i < steps; i++) world.scatter(all, mine, nextRoot());
    }

    @Override
    void check() {
        turn = 0;
        for (int to = 0; rank == 0 && to < ranks; to++) writePattern(out, to, to);
        runOnce();
        requirePattern(0, rank);
    }
}
