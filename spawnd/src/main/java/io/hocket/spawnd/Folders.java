package io.hocket.spawnd;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/// Housekeeping for the folders that Hocket makes.
public final class Folders {
    private Folders() {}

    public static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        }
    }

    public static boolean isOlderThan(Path path, Duration age) throws IOException {
        return Files.getLastModifiedTime(path).toInstant().plus(age).isBefore(Instant.now());
    }

    /// Deletes a folder and all in it, following no links.
    public static void delete(Path folder) throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) Files.deleteIfExists(path);
        } catch (UncheckedIOException e) {
            throw new IOException("cannot delete " + folder, e);
        }
    }
}
