package io.hocket.runtime.ports;

import io.hocket.HocketException;
import io.hocket.PortName;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.Fingerprint;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A user's ports and their published names on this host.
///
///     ports/PID-KEY    a port's Unix socket
///     ports/name-HASH  a symbolic link whose target is no file, but the name of the port published under a name
record PortFolder(Path path) {
    private static final String SCHEME = "hocket://";
    private static final String LINK = "name-";
    private static final Pattern SOCKET = Pattern.compile("([0-9]{1,18})-([0-9a-f]{16})");

    static PortFolder find() throws IOException {
        return new PortFolder(Files.createDirectories(Daemons.userFolder().resolve("ports")));
    }

    Path socketOf(PortName name) {
        return path.resolve(name.pid() + "-" + HexFormat.of().toHexDigits(name.key()));
    }

    Path linkOf(String service) {
        return path.resolve(LINK + Fingerprint.of(List.of(service)));
    }

    /// Returns false if an open port has the name.
    boolean publish(String service, PortName port) throws IOException {
        Path link = linkOf(service);
        synchronized (PortFolder.class) { // A file lock only keeps other processes out.
            try (RandomAccessFile lock = lock()) {
                Optional<PortName> holder = read(link);
                if (holder.isPresent() && answers(socketOf(holder.get()))) return false;
                Files.deleteIfExists(link);
                Files.createSymbolicLink(link, Path.of(port.toString().substring(SCHEME.length())));
                return true;
            }
        }
    }

    Optional<PortName> lookUp(String service) throws IOException {
        return read(linkOf(service)).filter(port -> !isStale(socketOf(port), Long.toString(port.pid())));
    }

    private static Optional<PortName> read(Path link) throws IOException {
        try {
            return Optional.of(PortName.parse(SCHEME + Files.readSymbolicLink(link)));
        } catch (NoSuchFileException | HocketException unpublishedOrOfAnotherBuild) {
            return Optional.empty();
        }
    }

    /// Deletes what killed processes have left.
    void sweep() throws IOException {
        synchronized (PortFolder.class) {
            try (RandomAccessFile lock = lock();
                    Stream<Path> listing = Files.list(path)) {
                for (Path entry : listing.sorted().toList()) { // Sockets come before links.
                    String name = String.valueOf(entry.getFileName());
                    Matcher parts = SOCKET.matcher(name);
                    boolean stale = parts.matches()
                            ? isStale(entry, parts.group(1))
                            : name.startsWith(LINK)
                                    && read(entry)
                                            .map(this::socketOf)
                                            .filter(Files::exists)
                                            .isEmpty();
                    if (stale) Files.deleteIfExists(entry);
                }
            }
        }
    }

    private RandomAccessFile lock() throws IOException {
        RandomAccessFile file = new RandomAccessFile(path.resolve("lock").toFile(), "rw");
        try {
            file.getChannel().lock();
            return file;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /// The port is only tried if its process is not to be seen, as in another container.
    private static boolean isStale(Path socket, String pid) {
        return !Files.exists(socket) || (!Files.exists(Path.of("/proc", pid, "exe")) && !answers(socket));
    }

    private static boolean answers(Path socket) {
        try {
            Connection.to(socket).close();
            return true;
        } catch (IOException refused) {
            return false;
        }
    }
}
