package io.hocket.spawnd;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;

/// Where a job's output goes.
///
/// @param err the same as `out` if the two lead to one place
record Terminal(LineSink out, LineSink err) {
    /// @param onFailure is told if a stream cannot be written, after which that stream's output is thrown away
    static Terminal of(OutputStream out, OutputStream err, boolean merged, Consumer<IOException> onFailure) {
        LineSink sink = new LineSink(out, onFailure);
        return new Terminal(sink, merged ? sink : new LineSink(err, onFailure));
    }

    static Terminal discarding() {
        return of(OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), true, _ -> {});
    }

    boolean isMerged() {
        return out.equals(err);
    }

    /// Writes a message of Hocket's on a line of its own.
    void say(String message) throws InterruptedException {
        byte[] bytes = ("hocket: " + message.stripTrailing() + "\n").getBytes(System.err.charset());
        err.new Source().write(bytes, bytes.length);
    }
}
