package io.hocket.spawnd;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/// Carries the output of a job's ranks, and the supervisor's own message, to the [Terminal].
final class JobOutput {
    private final boolean merged;
    private final LineSink out;
    private final LineSink err;
    private final List<LinePump> outPumps = new ArrayList<>();
    private final List<LinePump> errPumps = new ArrayList<>();

    JobOutput(Terminal terminal, Consumer<IOException> onFailure) {
        merged = terminal.merged();
        out = new LineSink(terminal.out(), onFailure);
        err = merged ? out : new LineSink(terminal.err(), onFailure);
    }

    /// Adds the next rank, whose output stays in its pipes until [#show].
    void add(Process process) {
        outPumps.add(new LinePump(process.getInputStream(), out, process::isAlive));
        if (!merged) errPumps.add(new LinePump(process.getErrorStream(), err, process::isAlive));
    }

    void show(int rank) {
        outPumps.get(rank).start();
        if (!merged) errPumps.get(rank).start();
    }

    /// Copies what the ended ranks left in their pipes, and puts `message` last on the error stream.
    void finish(String message, BooleanSupplier giveUp) throws InterruptedException {
        long endedNanos = System.nanoTime();
        drain(merged ? outPumps : errPumps, endedNanos, giveUp);
        if (!message.isEmpty()) {
            byte[] bytes = ("hocket: " + message.stripTrailing() + "\n").getBytes(System.err.charset());
            err.new Source().write(bytes, bytes.length);
        }
        drain(outPumps, endedNanos, giveUp);
    }

    private static void drain(List<LinePump> pumps, long endedNanos, BooleanSupplier giveUp)
            throws InterruptedException {
        for (LinePump pump : pumps) {
            while (!pump.awaitDrained(endedNanos)) {
                if (giveUp.getAsBoolean()) return;
            }
        }
    }
}
