package io.hocket.transport.udp;

import io.hocket.HocketException;
import io.hocket.core.os.Place;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.agrona.IoUtil;

/// The folders of ranks' own media drivers. Each is named after its process, so that what a killed one left can be
/// found.
final class DriverFolders {
    private static final String PREFIX = "network-";

    private DriverFolders() {}

    /// Returns the path for a new one, having deleted those whose process has gone.
    static Path create(Callable<Path> privateFolder) {
        try {
            Path parent = privateFolder.call();
            // Process ids mean nothing on another host or in another container that shares the folder.
            String here = PREFIX + Long.toHexString(Place.here()) + "-";
            try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, here + "*")) {
                for (Path old : folders) {
                    String pid = String.valueOf(old.getFileName())
                            .substring(here.length())
                            .split("-", 2)[0];
                    if (Files.notExists(Path.of("/proc", pid))) IoUtil.delete(old.toFile(), true);
                }
            }
            return parent.resolve(here + ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime()));
        } catch (Exception e) {
            throw new HocketException("cannot make a folder for the media driver: " + e, e);
        }
    }
}
