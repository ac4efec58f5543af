package io.hocket.bench;

import static io.hocket.bench.Buffer.repeated;

import io.hocket.Request;
import io.hocket.Span;
import java.util.Arrays;

/// Rank 0 starts a window of sends, and rank 1 answers with an empty message when it has them all.
final class Streaming extends Workload {
    static final int WINDOW = 64;

    private final Span[] messages = new Span[WINDOW];
    private final Request[] window = new Request[WINDOW];
    private final Span empty = in.span(0, 0);

    Streaming(Fixture fixture) {
        super(fixture);
        Arrays.setAll(messages, i -> (rank == 0 ? out : in).span(i * bytes, bytes));
    }

    @Override
    void run(long steps) {
        if (rank == 0) send(steps);
        else if (rank == 1) receive(steps);
    }

    private void send(long steps) {
        for (long step = 0; step < steps; step++) {
            for (int i = 0; i < WINDOW; i++) window[i] = world.startSend(messages[i], 1, 0);
            Request.awaitAll(window);
            world.receive(empty, 1, 1);
        }
    }

    private void receive(long steps) {
        for (long step = 0; step < steps; step++) {
            for (int i = 0; i < WINDOW; i++) window[i] = world.startReceive(messages[i], 0, 0);
            Request.awaitAll(window);
            world.send(empty, 0, 1);
        }
    }

    @Override
    void runTouching(long steps) {
        if (rank == 0) sendTouching(steps);
        else if (rank == 1) receiveTouching(steps);
    }

    private void sendTouching(long steps) {
        for (long step = 0; step < steps; step++, turn++) {
            for (int i = 0; i < WINDOW; i++) {
                out.fill(i * bytes, bytes, repeated((long) turn + i));
                window[i] = world.startSend(messages[i], 1, 0);
            }
            Request.awaitAll(window);
            world.receive(empty, 1, 1);
        }
    }

    private void receiveTouching(long steps) {
        for (long step = 0; step < steps; step++, turn++) {
            for (int i = 0; i < WINDOW; i++) window[i] = world.startReceive(messages[i], 0, 0);
            Request.awaitAll(window);
            for (int i = 0; i < WINDOW; i++) require(in.holds(i * bytes, bytes, repeated((long) turn + i)));
            world.send(empty, 0, 1);
        }
    }

    @Override
    void check() {
        for (int i = 0; rank == 0 && i < WINDOW; i++) writePattern(out, i, i);
        runOnce();
        for (int i = 0; rank == 1 && i < WINDOW; i++) requirePattern(i, i);
    }
}
