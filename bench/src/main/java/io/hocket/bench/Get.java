package io.hocket.bench;

import io.hocket.Span;
import io.hocket.Type;

/// Rank 0 gets, and flushes.
final class Get extends WindowWorkload {
    private final Span incoming = in.span(0, bytes);

    Get(Fixture fixture) {
        super(fixture, Type.BYTE);
    }

    @Override
    void run(long steps) {
        for (long i = 0; rank == 0 && i < steps; i++) {
            window.get(incoming, 1, 0);
            window.flush(1);
        }
    }

    @Override
    void check() {
        writePattern(out, 0, rank);
        window.put(out.span(0, bytes), rank, 0);
        window.fence();
        runOnce();
        if (rank == 0) requirePattern(0, 1);
    }
}
