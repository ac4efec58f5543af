package io.hocket.bench;

import io.hocket.HocketException;
import io.hocket.spawnd.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/// A daemon for one benchmark. The user's own would go on starting and warming workers while the peer is timed.
final class PrivateDaemon implements AutoCloseable {
    private final String hocket;
    private final Path folder = Files.createTempDirectory("hocket-bench-");

    PrivateDaemon(Path hocket) throws IOException {
        this.hocket = hocket.toString();
    }

    /// Waits for warm workers for jobs of this size.
    void warm(int ranks) throws IOException, InterruptedException {
        succeed(List.of("spawnd", "start", "-n", Integer.toString(ranks)), _ -> {});
    }

    /// Runs the `hocket` command, and returns its exit status.
    int call(List<String> arguments, Consumer<String> reader) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(hocket));
        command.addAll(arguments);
        return Subprocess.readLines(command, Map.of("HOCKET_TMP", folder.toString()), reader);
    }

    void succeed(List<String> arguments, Consumer<String> reader) throws IOException, InterruptedException {
        int status = call(arguments, reader);
        if (status != 0) throw new HocketException("hocket " + arguments.getFirst() + " failed with status " + status);
    }

    void stop() throws IOException, InterruptedException {
        succeed(List.of("spawnd", "stop"), _ -> {});
    }

    @Override
    public void close() throws IOException {
        try {
            stop();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Folders.delete(folder);
    }
}
