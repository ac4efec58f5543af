package io.hocket.bench;

import static io.hocket.bench.Buffer.repeated;

import io.hocket.Span;

/// The ranks take turns to broadcast.
final class Broadcast extends Workload {
    private final Span data = in.span(0, bytes);

    Broadcast(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; i < steps; i++) world.broadcast(data, nextRoot());
    }

    @Override
    void runTouching(long steps) {
        for (long i = 0; i < steps; i++) {
            long word = repeated(turn);
            int root = nextRoot();
            if (rank == root) in.fill(0, bytes, word);
            world.broadcast(data, root);
            if (rank != root) require(in.holds(0, bytes, word));
        }
    }

    @Override
    void check() {
        turn = 0;
        for (int root = 0; root < ranks; root++) {
            if (rank == root) writePattern(in, 0, root);
            runOnce();
            requirePattern(0, root);
        }
    }
}
