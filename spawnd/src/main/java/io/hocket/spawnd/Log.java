package io.hocket.spawnd;

import io.hocket.spawnd.client.Note;
import java.io.PrintStream;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// The daemon's log, which also takes what workers print between jobs.
final class Log {
    private final PrintStream out;
    private final Terminal terminal;
    private final @Nullable PrintStream trace;

    /// @param trace where to show every note between the daemon and a worker, if anywhere
    Log(PrintStream out, @Nullable PrintStream trace) {
        this.out = out;
        this.trace = trace;
        this.terminal = Terminal.of(out, out, true, _ -> {});
    }

    Terminal terminal() {
        return terminal;
    }

    void write(String line) {
        out.println(Instant.now() + " " + line);
    }

    /// Bodies are left out, because an environment holds secrets.
    void trace(Worker worker, String direction, Note note) {
        if (trace != null) trace.println(Instant.now() + " worker " + worker.id + " " + direction + " " + note);
    }
}
