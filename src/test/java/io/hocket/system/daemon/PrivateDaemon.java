package io.hocket.system.daemon;

import io.hocket.spawnd.Folders;
import io.hocket.spawnd.client.DaemonAddress;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.UserFolder;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/// A `hocket.tmp` of a test's own, and so daemons that no other test uses. The first command starts one.
final class PrivateDaemon implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    final Path tmp;
    private final Map<String, String> environment = new HashMap<>();

    PrivateDaemon() {
        try {
            tmp = Files.createTempDirectory("hocket-test-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        environment.put("HOCKET_TMP", tmp.toString());
    }

    /// @param name what follows `HOCKET_SPAWND_`
    PrivateDaemon set(String name, int value) {
        environment.put("HOCKET_SPAWND_" + name, Integer.toString(value));
        return this;
    }

    Jobs direct(Jobs command) {
        environment.forEach(command::env);
        return command;
    }

    /// Describes a job of [Tenant].
    Jobs job(int ranks, String... steps) {
        return direct(Jobs.of(ranks, Tenant.class, steps));
    }

    JobResult spawnd(String... arguments) {
        List<String> words = new ArrayList<>(List.of("spawnd"));
        words.addAll(List.of(arguments));
        return direct(Jobs.hocket(words.toArray(String[]::new))).run();
    }

    Path folder() throws IOException {
        return UserFolder.in(tmp);
    }

    List<Path> sockets() throws IOException {
        return DaemonAddress.socketsIn(folder());
    }

    String log() throws IOException {
        return Files.readString(DaemonAddress.logOf(sockets().getFirst()));
    }

    /// Returns what `hocket spawnd status` shows, without the cost of a JVM.
    String status() throws IOException {
        return String.join("", askAll(Note.Kind.STATUS));
    }

    /// Returns the process of the only daemon.
    ProcessHandle process() throws IOException {
        return ProcessHandle.of(Long.parseLong(status().split("[ :]", 3)[1])).orElseThrow();
    }

    private List<String> askAll(Note.Kind request) throws IOException {
        List<String> answers = new ArrayList<>();
        for (Path socket : sockets()) {
            Optional<DaemonClient> found = DaemonClient.connect(socket);
            if (found.isEmpty()) continue;
            try (DaemonClient daemon = found.get()) {
                answers.add(daemon.call(request, new byte[0]).message());
            }
        }
        return answers;
    }

    void await(String what, Callable<Boolean> condition) throws Exception {
        for (Instant deadline = Instant.now().plus(PATIENCE); !condition.call(); Thread.sleep(20)) {
            if (Instant.now().isAfter(deadline)) throw new AssertionError("no " + what + " in time\n" + status());
        }
    }

    @Override
    public void close() throws IOException {
        askAll(Note.Kind.STOP);
        Folders.delete(tmp);
    }
}
