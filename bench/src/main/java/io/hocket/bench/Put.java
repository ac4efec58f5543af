package io.hocket.bench;

import static io.hocket.bench.Buffer.repeated;

import io.hocket.Span;
import io.hocket.Type;

/// Rank 0 puts, and flushes. Rank 1 takes no part, so the touch mode only writes.
final class Put extends WindowWorkload {
    private final Span outgoing = out.span(0, bytes);

    Put(Fixture fixture) {
        super(fixture, Type.BYTE);
    }

    @Override
    void run(long steps) {
        for (long i = 0; rank == 0 && i < steps; i++) {
            window.put(outgoing, 1, 0);
            window.flush(1);
        }
    }

    @Override
    void runTouching(long steps) {
        for (long i = 0; rank == 0 && i < steps; i++) {
            out.fill(0, bytes, repeated(turn++));
            window.put(outgoing, 1, 0);
            window.flush(1);
        }
    }

    @Override
    void check() {
        writePattern(out, 0, 1);
        runOnce();
        window.fence();
        window.get(in.span(0, bytes), 1, 0);
        requirePattern(0, 1);
    }
}
