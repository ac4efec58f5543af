package io.hocket.spawnd;

import io.hocket.spawnd.hosts.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/// Compiled source programs, which the launcher sends along because its cache may be on a disk of its own.
final class ShippedClasses {
    private final Map<String, String> copyOfOriginal = new HashMap<>();
    private final Map<String, String> originalOfCopy = new HashMap<>();

    /// Returns the files of a folder, by their relative paths.
    static Map<String, byte[]> pack(Path folder) throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path file : tree.filter(Files::isRegularFile).toList())
                files.put(folder.relativize(file).toString(), Files.readAllBytes(file));
        }
        return files;
    }

    /// Writes copies into the daemon's folder.
    ShippedClasses(Setup setup, Daemon daemon) throws IOException {
        for (Map.Entry<String, Map<String, byte[]>> folder : setup.classes().entrySet()) {
            Path copy = daemon.file("classes" + copyOfOriginal.size());
            for (Map.Entry<String, byte[]> file : folder.getValue().entrySet()) {
                Path target = copy.resolve(file.getKey());
                Files.createDirectories(target.resolveSibling(""));
                Files.write(target, file.getValue());
            }
            copyOfOriginal.put(folder.getKey(), copy.toString());
            originalOfCopy.put(copy.toString(), folder.getKey());
        }
    }

    /// Returns this host's name for an entry of a class path.
    String here(String entry) {
        return copyOfOriginal.getOrDefault(entry, entry);
    }

    String atLauncher(String entry) {
        return originalOfCopy.getOrDefault(entry, entry);
    }
}
