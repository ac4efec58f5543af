package io.hocket.bench;

import static io.hocket.bench.Buffer.repeated;

import io.hocket.Span;

/// Rank 0 sends a message, and rank 1 sends it back from where it arrived.
final class PingPong extends Workload {
    private final Span incoming = in.span(0, bytes);
    private final Span outgoing = out.span(0, bytes);

    PingPong(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        if (rank == 0) ping(steps);
        else if (rank == 1) echo(steps);
    }

    private void ping(long steps) {
        for (long i = 0; i < steps; i++) {
            world.send(outgoing, 1, 0);
            world.receive(incoming, 1, 0);
        }
    }

    private void echo(long steps) {
        for (long i = 0; i < steps; i++) {
            world.receive(incoming, 0, 0);
            world.send(incoming, 0, 0);
        }
    }

    @Override
    void runTouching(long steps) {
        if (rank == 0) pingTouching(steps);
        else if (rank == 1) answerTouching(steps);
    }

    private void pingTouching(long steps) {
        for (long i = 0; i < steps; i++) {
            long word = repeated(turn++);
            out.fill(0, bytes, word);
            world.send(outgoing, 1, 0);
            world.receive(incoming, 1, 0);
            require(in.holds(0, bytes, ~word));
        }
    }

    private void answerTouching(long steps) {
        for (long i = 0; i < steps; i++) {
            long word = repeated(turn++);
            world.receive(incoming, 0, 0);
            require(in.holds(0, bytes, word));
            in.fill(0, bytes, ~word);
            world.send(incoming, 0, 0);
        }
    }

    @Override
    void check() {
        if (rank == 0) writePattern(out, 0, 1);
        runOnce();
        if (rank <= 1) requirePattern(0, 1);
    }
}
