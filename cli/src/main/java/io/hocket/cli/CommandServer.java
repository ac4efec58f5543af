package io.hocket.cli;

import io.hocket.core.Background;
import io.hocket.core.os.ProcessCalls;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.Folders;
import io.hocket.spawnd.Guest;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/// Runs `hocket run` inside the daemon for the script, which then starts no JVM. `scripts/warm.sh` is the other end.
///
/// A script writes the name of its [Call] on a line to the *doorbell*: a FIFO in the user's folder, which is named
/// `PID.commands` after the daemon.
public final class CommandServer implements Guest {
    private static final String DOORBELL = ".commands";
    private static final Duration KEEP_UNANSWERED_CALLS = Duration.ofMinutes(10);
    private static final ExecutorService THREADS = Background.pool("hocket-command");

    /// For each [Profile] that has been introduced, the class path of its ranks.
    private final Map<String, List<String>> known = new ConcurrentHashMap<>();
    /// Each call in progress is a party, and so is the server until it leaves.
    private final Phaser calls = new Phaser(1);

    private @Nullable Path doorbell;
    private @Nullable FileChannel rings;

    /// Has `daemon` serve the scripts that are like this process. If it cannot, they go on starting JVMs.
    static void introduceSelf(DaemonClient daemon, Map<String, String> settings, Installation installation)
            throws IOException {
        // A relative folder would lead to another daemon from each working folder.
        if (!Daemons.TMP.get().startsWith("/") || !Daemons.CACHE.get().startsWith("/")) return;
        List<String> classPath = Installation.currentClassPath();
        Fields.Writer message = new Fields.Writer()
                .putText(CommandServer.class.getName())
                .putTexts(classPath)
                .putText(Environment.NATIVE.name())
                .putText(Profile.of(Caller.self(), settings, classPath))
                .putTexts(installation.classPath());
        daemon.call(Note.Kind.HELLO, message.toBytes());
    }

    @Override
    public void receive(Path socket, Fields.Reader introduction) throws IOException {
        if (!introduction.getText().equals(Environment.NATIVE.name())) return;
        known.put(introduction.getText(), introduction.getTexts());
        // A script removes a doorbell that goes unanswered, and passes over one that is older than its build.
        if (doorbell != null && Files.exists(doorbell) && !Files.isRegularFile(doorbell)) {
            Files.setLastModifiedTime(doorbell, FileTime.from(Instant.now()));
        } else {
            open(socket);
        }
    }

    private void open(Path socket) throws IOException {
        if (rings != null) rings.close();
        sweep(socket.resolveSibling(""));
        Path path = socket.resolveSibling(ProcessHandle.current().pid() + DOORBELL);
        Files.deleteIfExists(path);
        ProcessCalls.makeFifo(path);
        FileChannel channel = Fifos.hold(path);
        doorbell = path;
        rings = channel;
        THREADS.execute(() -> answer(channel, socket));
    }

    private void answer(FileChannel channel, Path socket) {
        try (InputStream names = Fifos.reader(channel)) {
            while (true) {
                String name = Fifos.readUntil('\n', names);
                if (name.matches(Call.NAME)) THREADS.execute(() -> serve(socket, name));
            }
        } catch (IOException replaced) {
            // The next doorbell has a thread of its own.
        }
    }

    private void serve(Path socket, String name) {
        calls.register();
        try (Call call = new Call(socket.resolveSibling(name), THREADS)) {
            serve(call, socket);
        } catch (IOException | RuntimeException | LinkageError e) {
            // Closing declines the call. The script then starts a JVM, which meets the same problem and explains it.
        } finally {
            calls.arriveAndDeregister();
        }
    }

    private void serve(Call call, Path socket) throws IOException {
        Daemons.userFolder(); // Checks its owner and mode.
        Call.Request request = call.request();
        Caller caller = request.caller();
        RunArguments arguments = new RunArguments(request.arguments());
        if (!RunCommand.suitsDaemon(arguments, caller)) return;
        arguments.fit(1, JobSpec.MAX_RANKS);
        List<String> hocket = known.get(Profile.of(caller, arguments.settings(), request.classPath()));
        Optional<Input> input = Input.of(caller.process());
        if (hocket == null || input.isEmpty()) return;
        JobSpec spec = new JobSpec(Programs.of(arguments, caller, hocket), input.get(), request.merged(), null);
        try (DaemonClient daemon = DaemonClient.connect(socket).orElse(null)) {
            if (daemon != null) call.run(daemon, spec);
        }
    }

    /// Deletes the FIFOs that killed daemons and scripts have left.
    private static void sweep(Path userFolder) throws IOException {
        for (Path entry : Folders.list(userFolder)) {
            String name = entry.getFileName().toString();
            try {
                boolean stale = name.endsWith(DOORBELL)
                        ? !Files.exists(Path.of("/proc", name.replace(DOORBELL, ""), "exe"))
                        : name.matches(Call.NAME + "\\.[a-z]+") && Folders.isOlderThan(entry, KEEP_UNANSWERED_CALLS);
                if (stale) Files.delete(entry);
            } catch (NoSuchFileException deletedByAnother) {
                // That is as good.
            }
        }
    }

    @Override
    public void leave(Duration limit) throws IOException, InterruptedException {
        if (doorbell != null) Files.deleteIfExists(doorbell);
        try {
            calls.awaitAdvanceInterruptibly(calls.arrive(), limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException outputIsNotRead) {
            // Those scripts will say that the daemon has ended.
        }
    }
}
