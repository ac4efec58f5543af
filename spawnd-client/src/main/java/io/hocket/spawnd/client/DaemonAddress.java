package io.hocket.spawnd.client;

import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Finds the daemon that suits this process, and starts it if there is none.
///
/// A daemon is named after all that its workers inherit from it and cannot change: the build, the JDK, limits, affinity
/// and so on. A process in which any of that differs never meets it, and gets a daemon of its own.
public final class DaemonAddress {
    static final String MAIN_CLASS = "io.hocket.spawnd.DaemonMain";

    private static final String SOCKET = ".socket";
    private static final LockFile STARTING = new LockFile("start.lock");
    private static final Duration TIME_TO_START = Duration.ofMinutes(1);
    private static final List<String> INHERITED_STATUS = List.of(
            "Umask",
            "Gid",
            "Groups",
            "CapEff",
            "NoNewPrivs",
            "Seccomp_filters",
            "THP_enabled",
            "Cpus_allowed",
            "Mems_allowed");
    private static final List<String> NAMESPACES = List.of("mnt", "net", "pid", "uts", "ipc", "user");

    private static final Pattern SOFT_FILE_LIMIT = Pattern.compile("Max open files +\\w+ +");
    /// In [ProcFiles#stat].
    private static final int NICE_FIELD = 16;

    private final Installation installation;
    private final List<String> jvmOptions;
    private final Path socket;

    /// @param jvmOptions the daemon's settings, which are part of its name
    public DaemonAddress(Installation installation, Path userFolder, List<String> jvmOptions) throws IOException {
        this.installation = installation;
        this.jvmOptions = jvmOptions;
        List<String> words = new ArrayList<>(jvmOptions);
        words.add(installation.stamp());
        words.add(System.getProperty("sun.jnu.encoding"));
        words.addAll(inheritedFrom(Path.of("/proc/self")));
        this.socket = userFolder.resolve(Fingerprint.of(words).substring(0, 16) + SOCKET);
    }

    /// Describes what a JVM would inherit from a process.
    ///
    /// @param process its folder in `/proc`
    public static List<String> inheritedFrom(Path process) throws IOException {
        List<String> words = new ArrayList<>();
        // A JVM raises its soft limit on open files to the hard one.
        words.add(SOFT_FILE_LIMIT.matcher(ProcFiles.read(process + "/limits")).replaceFirst(""));
        words.add(ProcFiles.read(process + "/cgroup"));
        words.add(ProcFiles.stat(process.toString())[NICE_FIELD]);
        String status = ProcFiles.read(process + "/status");
        for (String name : INHERITED_STATUS) words.add(ProcFiles.field(status, name));
        for (String name : NAMESPACES) {
            Path link = process.resolve("ns", name);
            if (Files.isSymbolicLink(link))
                words.add(Files.readSymbolicLink(link).toString());
        }
        return words;
    }

    /// Returns the sockets of all of a user's daemons, dead ones too.
    public static List<Path> socketsIn(Path userFolder) throws IOException {
        try (Stream<Path> entries = Files.list(userFolder)) {
            return entries.filter(entry -> entry.toString().endsWith(SOCKET))
                    .sorted()
                    .toList();
        }
    }

    public static Path logOf(Path socket) {
        return Path.of(socket.toString().replace(SOCKET, ".log"));
    }

    /// Connects, after starting the daemon if none answers.
    public DaemonClient connect(Path cacheFolder) throws IOException {
        Optional<DaemonClient> running = DaemonClient.connect(socket);
        if (running.isPresent()) return running.get();
        return STARTING.whileHeld(socket.resolveSibling(""), () -> {
            Optional<DaemonClient> started = DaemonClient.connect(socket);
            return started.isPresent() ? started.get() : start(AotCache.of(installation, cacheFolder));
        });
    }

    /// Deletes the sockets of killed daemons, whose names no later one may have.
    public static void deleteDeadSockets(Path userFolder) throws IOException {
        for (Path socket : socketsIn(userFolder)) STARTING.whileHeld(userFolder, () -> deleteIfDead(socket));
    }

    private static boolean deleteIfDead(Path socket) throws IOException {
        try {
            SocketChannel.open(UnixDomainSocketAddress.of(socket)).close();
            return false;
        } catch (ConnectException nobodyListens) {
            return Files.deleteIfExists(socket);
        }
    }

    private DaemonClient start(AotCache cache) throws IOException {
        Files.deleteIfExists(socket);
        List<String> command = new ArrayList<>(List.of(installation.java()));
        command.addAll(JvmFlags.required());
        command.addAll(JvmFlags.forManyJobs());
        command.addAll(cache.jvmOptions());
        command.addAll(List.of("-Xmx512m", "-Xms16m", JvmFlags.QUIET_WHEN_IDLE));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", installation.joinedClassPath(), MAIN_CLASS, socket.toString()));
        File log = logOf(socket).toFile();
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(new File("/"))
                .redirectInput(new File("/dev/null"))
                .redirectOutput(log)
                .redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> !name.startsWith("LC_") && !name.equals("LANG"));
        Process daemon = builder.start();
        for (long start = System.nanoTime(); System.nanoTime() - start < TIME_TO_START.toNanos(); ) {
            Optional<DaemonClient> client = DaemonClient.connect(socket);
            if (client.isPresent()) return client.get();
            if (!daemon.isAlive())
                throw new IOException("the daemon did not start: "
                        + Files.readString(log.toPath()).strip());
            LockSupport.parkNanos(2_000_000);
        }
        daemon.destroyForcibly();
        throw new IOException("the daemon did not start within a minute. See " + log);
    }
}
