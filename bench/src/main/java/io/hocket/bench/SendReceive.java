package io.hocket.bench;

import io.hocket.Span;

/// Every rank sends to the next and receives from the one before.
final class SendReceive extends Workload {
    private final Span incoming = in.span(0, bytes);
    private final Span outgoing = out.span(0, bytes);

    SendReceive(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; i < steps; i++) world.sendReceive(outgoing, next, 0, incoming, previous, 0);
    }

    @Override
    void check() {
        writePattern(out, 0, rank);
        runOnce();
        requirePattern(0, previous);
    }
}
