package io.hocket.cli;

import io.hocket.HocketException;
import io.hocket.spawnd.Folders;
import io.hocket.spawnd.client.Installation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Class paths as lists of entries.
final class ClassPaths {
    private ClassPaths() {}

    /// Returns what a rank needs of Hocket, which leaves out the command's own jars.
    static Installation installation() throws IOException {
        String classPath = System.getProperty("hocket.classpath");
        if (classPath == null) throw new HocketException("start this command through the hocket script");
        return Installation.of(expand(Optional.of(classPath), Path.of("")));
    }

    /// Splits a class path and expands its wildcards, as the `java` command does and the compiler's API does not.
    ///
    /// @param base what relative entries start from; they stay relative
    static List<String> expand(Optional<String> classPath, Path base) throws IOException {
        List<String> entries = new ArrayList<>();
        if (classPath.isEmpty()) return entries;
        for (String entry : classPath.get().split(File.pathSeparator, -1)) {
            if (entry.equals("*") || entry.endsWith("/*")) {
                entries.addAll(jarsIn(Path.of(entry.substring(0, entry.length() - 1)), base));
            } else {
                entries.add(entry.isEmpty() ? "." : entry);
            }
        }
        return entries;
    }

    private static List<String> jarsIn(Path folder, Path base) throws IOException {
        if (!Files.isDirectory(base.resolve(folder))) return List.of();
        return Folders.list(base.resolve(folder)).stream()
                .map(jar -> folder.resolve(jar.getFileName()).toString())
                .filter(name -> name.endsWith(".jar") || name.endsWith(".JAR"))
                .toList();
    }
}
