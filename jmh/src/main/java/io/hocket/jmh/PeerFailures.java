package io.hocket.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.Comm;
import io.hocket.HocketException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/// A file through which rank 0 learns what its peers have thrown. Messages will not do: rank 0 has left the job by the
/// time that peers tear down, and when a call of its own fails, JMH ends it before the daemon can say why.
final class PeerFailures {
    final Path file;
    private final Thread atExit = new Thread(this::print);

    PeerFailures() throws IOException {
        file = Files.createTempFile("hocket-peers-", "");
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    /// In a peer, before anyone can see that it has failed.
    static void record(Path file, Comm world, Throwable thrown) {
        StringWriter trace = new StringWriter().append(world + " has failed: ");
        thrown.printStackTrace(new PrintWriter(trace));
        try {
            Files.write(file, trace.toString().getBytes(UTF_8), StandardOpenOption.APPEND);
        } catch (IOException rankZeroHasEnded) {
            thrown.addSuppressed(rankZeroHasEnded);
        }
    }

    /// Throws if a peer has failed. For when all have ended.
    void check() {
        Runtime.getRuntime().removeShutdownHook(atExit);
        String traces = take();
        if (!traces.isEmpty()) throw new HocketException(traces);
    }

    /// `System.err` leads to JMH's link with its host, which is closed by now.
    private void print() {
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8).print(take());
    }

    private String take() {
        try {
            String traces = new String(Files.readAllBytes(file), UTF_8);
            Files.delete(file);
            return traces;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
