package io.hocket.spawnd;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hocket.HocketException;
import io.hocket.core.net.DriverFolders;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.DaemonAddress;
import io.hocket.spawnd.client.UserFolder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/// A daemon's private folder. The daemon holds a lock on a file inside, so a folder whose lock is free is stale.
final class DaemonFolder implements AutoCloseable {

    private static final String PREFIX = "hocket-daemon-";
    private static final String OWN_PREFIX = PREFIX + ProcessHandle.current().pid() + "-";
    private static final String LOCK = "lock";
    private static final Duration TIME_TO_TAKE_LOCK = Duration.ofMinutes(10);

    private final Path path;
    private final FileChannel lock;

    private DaemonFolder(Path path) throws IOException {
        this.path = path;
        // The file gets its name only once locked, so that no sweep finds it free.
        Path unnamed = path.resolve(LOCK + ".new");
        lock = FileChannel.open(unnamed, CREATE_NEW, WRITE);
        lock.lock();
        Files.move(unnamed, path.resolve(LOCK));
    }

    static DaemonFolder create(Path in) {
        Path parent = in.toAbsolutePath();
        try {
            return new DaemonFolder(Files.createDirectory(
                    parent.resolve(OWN_PREFIX
                            + Integer.toHexString(ThreadLocalRandom.current().nextInt())),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))));
        } catch (IOException e) {
            throw new HocketException(
                    "cannot make a private folder in %s (%s). Set %s to a folder that you can write."
                            .formatted(parent, e, Daemons.TMP.name()),
                    e);
        }
    }

    Path socket() {
        return path.resolve("socket");
    }

    Path file(String name) {
        return path.resolve(name);
    }

    Path control() {
        return path.resolve("control");
    }

    /// Deletes what this user's killed daemons and ranks have left. Shared daemons have their folders in the user's,
    /// and the others beside it.
    synchronized void sweepStaleSiblings() {
        Path tmp = Path.of(Daemons.TMP.get());
        sweep(tmp);
        try {
            if (Files.exists(UserFolder.pathIn(tmp))) sweep(Daemons.userFolder());
        } catch (IOException notOurs) {
            // No daemon has put anything there.
        }
        sweepAfterKilledRanks();
    }

    private void sweep(Path parent) {
        try (DirectoryStream<Path> siblings = Files.newDirectoryStream(parent, PREFIX + "*")) {
            for (Path sibling : siblings) {
                try {
                    if (!isStale(sibling)) continue;
                    Folders.delete(sibling);
                    sweepAfterKilledDaemon(sibling.getFileName().toString().split("-", -1)[2]);
                } catch (IOException sweptByAnother) {
                    // What remains is left to the next sweep.
                }
            }
        } catch (IOException unreadable) {
            // Nothing here depends on the sweep.
        }
    }

    /// A shared daemon has its socket in the user's folder, and its guests' files, which are named after its process.
    private static void sweepAfterKilledDaemon(String pid) throws IOException {
        if (Files.notExists(UserFolder.pathIn(Path.of(Daemons.TMP.get())))) return;
        Path userFolder = Daemons.userFolder();
        for (Path entry : Folders.list(userFolder)) {
            if (entry.getFileName().toString().startsWith(pid + ".") && Files.notExists(Path.of("/proc", pid, "exe")))
                Files.deleteIfExists(entry);
        }
        DaemonAddress.deleteDeadSockets(userFolder);
    }

    private static void sweepAfterKilledRanks() {
        try {
            if (Files.exists(UserFolder.pathIn(Path.of(Daemons.TMP.get())))) DriverFolders.sweep(Daemons.userFolder());
        } catch (IOException notOurs) {
            // No rank has put anything there.
        }
    }

    private boolean isStale(Path folder) throws IOException {
        // Closing any channel to a file drops all of this process's locks on it, so its own folders are not probed.
        if (folder.getFileName().toString().startsWith(OWN_PREFIX)
                || !Files.isDirectory(folder, NOFOLLOW_LINKS)
                || !Files.getOwner(folder, NOFOLLOW_LINKS).equals(Files.getOwner(path))) {
            return false;
        }
        if (Files.notExists(folder.resolve(LOCK))) return Folders.isOlderThan(folder, TIME_TO_TAKE_LOCK);
        try (FileChannel probe = FileChannel.open(folder.resolve(LOCK), WRITE)) {
            return probe.tryLock() != null;
        }
    }

    /// Lets a sweep finish first, since a folder that has lost its lock is not stale for a while.
    @Override
    public synchronized void close() throws IOException {
        try (lock) {
            Folders.delete(path);
        }
        sweepAfterKilledRanks();
    }
}
