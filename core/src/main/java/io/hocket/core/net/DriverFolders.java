package io.hocket.core.net;

import io.hocket.HocketException;
import io.hocket.core.os.Place;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/// The folders of ranks' own media drivers. Each is named after its process, so that what a killed one left can be
/// found.
public final class DriverFolders {
    private DriverFolders() {}

    /// Returns the path for a new one, having deleted those whose process has gone.
    public static Path create(Callable<Path> privateFolder) {
        try {
            Path parent = privateFolder.call();
            sweep(parent);
            return parent.resolve(prefix() + ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime()));
        } catch (Exception e) {
            throw new HocketException("cannot make a folder for the media driver: " + e, e);
        }
    }

    /// Deletes those whose process has gone.
    public static void sweep(Path parent) throws IOException {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, "network-*")) {
            for (Path old : folders) {
                String name = String.valueOf(old.getFileName());
                if (!name.startsWith(prefix())) continue;
                String pid = name.substring(prefix().length()).split("-", 2)[0];
                if (Files.notExists(Path.of("/proc", pid))) delete(old);
            }
        }
    }

    /// Process ids mean nothing on another host or in another container that shares the folder.
    private static String prefix() {
        return "network-" + Long.toHexString(Place.here()) + "-";
    }

    private static void delete(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.deleteIfExists(file);
        } catch (IOException | UncheckedIOException sweptByAnother) {
            // What remains is left to the next sweep.
        }
    }
}
