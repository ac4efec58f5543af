package io.hocket.bench;

import io.hocket.Span;

/// The ranks take turns to get one block from each.
final class Gather extends Workload {
    private final Span all = in.span(0, bytes * ranks);
    private final Span mine = out.span(0, bytes);

    Gather(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; i < steps; i++) world.gather(mine, all, nextRoot());
    }

    @Override
    void check() {
        writePattern(out, 0, rank);
        loop.accept(ranks);
        for (int from = 0; from < ranks; from++) requirePattern(from, from);
    }
}
