package io.hocket.spawnd;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hocket.HocketException;
import io.hocket.core.Setting;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;

/// A job's private folder. Its supervisor holds a lock on a file inside, so a folder whose lock is free is stale.
final class JobFolder implements AutoCloseable {
    static final Setting<String> PARENT = Setting.text(
            "hocket.tmp",
            System.getProperty("java.io.tmpdir"),
            "Where a job's private folder, with its socket and control files, is made");

    private static final String PREFIX = "hocket-job-";
    private static final String OWN_PREFIX = PREFIX + ProcessHandle.current().pid() + "-";
    private static final String LOCK = "lock";
    private static final Duration TIME_TO_TAKE_LOCK = Duration.ofMinutes(10);

    private final Path path;
    private final FileChannel lock;

    private JobFolder(Path path) throws IOException {
        this.path = path;
        // The file gets its name only once locked, so that no sweep finds it free.
        Path unnamed = path.resolve(LOCK + ".new");
        lock = FileChannel.open(unnamed, CREATE_NEW, WRITE);
        lock.lock();
        Files.move(unnamed, path.resolve(LOCK));
    }

    static JobFolder create(long job) {
        Path parent = Path.of(PARENT.get()).toAbsolutePath();
        try {
            return new JobFolder(Files.createDirectory(
                    parent.resolve(OWN_PREFIX + Long.toHexString(job)),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))));
        } catch (IOException e) {
            throw new HocketException(
                    "cannot make the job's folder in %s (%s). Set %s to a folder that you can write."
                            .formatted(parent, e, PARENT.name()),
                    e);
        }
    }

    Path socket() {
        return path.resolve("socket");
    }

    Path control() {
        return path.resolve("control");
    }

    /// Deletes the folders that this user's killed supervisors left beside this one.
    void sweepStaleSiblings() throws IOException {
        try (DirectoryStream<Path> siblings =
                Files.newDirectoryStream(path.resolve("..").normalize(), PREFIX + "*")) {
            for (Path sibling : siblings) {
                try {
                    if (isStale(sibling)) Folders.delete(sibling);
                } catch (IOException sweptByAnother) {
                    // What remains is left to the next sweep.
                }
            }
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

    @Override
    public void close() throws IOException {
        try (lock) {
            Folders.delete(path);
        }
    }
}
