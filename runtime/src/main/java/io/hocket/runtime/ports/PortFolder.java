package io.hocket.runtime.ports;

import io.hocket.HocketException;
import io.hocket.PortName;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.Fingerprint;
import io.hocket.spawnd.client.LockFile;
import java.io.IOException;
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
    private static final LockFile CHANGING = new LockFile("lock");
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
        return CHANGING.whileHeld(path, () -> {
            Optional<PortName> holder = read(link);
            if (holder.isPresent() && answers(socketOf(holder.get()))) return false;
            Files.deleteIfExists(link);
            Files.createSymbolicLink(link, Path.of(port.toString().substring(SCHEME.length())));
            return true;
        });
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
        CHANGING.whileHeld(path, () -> {
            try (Stream<Path> listing = Files.list(path)) {
                for (Path entry : listing.sorted().toList()) { // Sockets come before links.
                    if (isLeftOver(entry)) Files.deleteIfExists(entry);
                }
            }
            return path;
        });
    }

    private boolean isLeftOver(Path entry) throws IOException {
        String name = String.valueOf(entry.getFileName());
        Matcher parts = SOCKET.matcher(name);
        if (parts.matches()) return isStale(entry, parts.group(1));
        return name.startsWith(LINK)
                && read(entry).map(this::socketOf).filter(Files::exists).isEmpty();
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
