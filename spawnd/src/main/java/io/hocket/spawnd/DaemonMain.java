package io.hocket.spawnd;

import io.hocket.core.Background;
import io.hocket.core.os.ProcessCalls;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.DaemonAddress;
import io.hocket.spawnd.client.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;

/// The main class of a user's shared daemon. Its argument is its socket.
public final class DaemonMain {
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration QUIET_FOR_AOT = Duration.ofSeconds(30);
    private static final Duration KEEP_LOGS = Duration.ofDays(1);

    private DaemonMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        ProcessCalls.startSession();
        Path socket = Path.of(arguments[0]);
        Installation installation = Installation.of(Installation.currentClassPath());
        CountDownLatch closed = new CountDownLatch(1);
        try (Daemon daemon =
                new Daemon(installation, socket, Daemons.MAX_WORKERS.get().intValue())) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> endOnSignal(daemon, closed)));
            daemon.log.write("daemon " + ProcessHandle.current().pid() + " started");
            deleteOldLogs(socket.resolveSibling(""));
            AotTraining aot = new AotTraining(installation);
            Background.start("hocket-trainer", () -> train(daemon, aot));
            Duration idleLimit = Duration.ofSeconds(Daemons.IDLE_SECONDS.get());
            while (!daemon.endIfIdleFor(daemon.isReachable() ? idleLimit : Duration.ZERO)) {
                if (daemon.quietTime().compareTo(QUIET_FOR_AOT) < 0) aot.cancel();
                daemon.awaitEnding(TICK);
            }
            aot.cancel();
            daemon.log.write("daemon ending");
        } finally {
            closed.countDown();
        }
        Runtime.getRuntime().halt(0);
    }

    private static void train(Daemon daemon, AotTraining aot) {
        try {
            for (boolean tried = false; ; Thread.sleep(TICK)) {
                if (!daemon.trainer.trainWhileQuiet()
                        || tried
                        || daemon.quietTime().compareTo(QUIET_FOR_AOT) < 0) continue;
                Optional<String> problem = aot.ensureCache();
                tried = daemon.quietTime().compareTo(QUIET_FOR_AOT) >= 0; // Otherwise a job has cut it short.
                if (tried && problem.isPresent()) daemon.log.write("no AOT cache: " + problem.get());
            }
        } catch (InterruptedException ending) {
            Thread.currentThread().interrupt();
        }
    }

    private static void endOnSignal(Daemon daemon, CountDownLatch closed) {
        daemon.endJobs(Daemon.STOPPED);
        try {
            closed.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void deleteOldLogs(Path userFolder) throws IOException {
        Set<Path> inUse = DaemonAddress.socketsIn(userFolder).stream()
                .map(DaemonAddress::logOf)
                .collect(Collectors.toSet());
        for (Path entry : Folders.list(userFolder)) {
            try {
                if (entry.toString().endsWith(".log")
                        && !inUse.contains(entry)
                        && Folders.isOlderThan(entry, KEEP_LOGS)) Files.delete(entry);
            } catch (NoSuchFileException deletedByAnother) {
                // That is as good.
            }
        }
    }
}
