package io.hocket.mpi;

import io.hocket.Launch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/// A `java` command line that a warm worker can run.
///
/// @param options each a single word, with `=` before a value
/// @param target a class, a source file, or a jar if `isJar`
public record JavaCommand(
        List<String> options, Optional<String> classPath, String target, boolean isJar, List<String> arguments) {
    /// The JVM options whose value may be a word of its own.
    public static final Set<String> OPTIONS_WITH_VALUE = Set.of(
            "--add-opens",
            "--add-exports",
            "--add-reads",
            "--add-modules",
            "--module-path",
            "--upgrade-module-path",
            "--limit-modules",
            "--patch-module",
            "--enable-native-access",
            "--illegal-native-access",
            "--sun-misc-unsafe-memory-access",
            "--finalization");

    private static final Set<String> FOR_THE_REAL_COMMAND =
            Set.of("-m", "--module", "-p", "--source", "-version", "--version");

    /// Returns nothing for any other command, and for a `java` that runs a module or reads an `@` file.
    public static Optional<JavaCommand> parse(String command, List<String> arguments) {
        if (!command.equals("java") && !command.endsWith("/java")) return Optional.empty();
        Deque<String> words = new ArrayDeque<>(arguments);
        List<String> options = new ArrayList<>();
        String classPath = null;
        boolean isJar = false;
        while (words.size() > 1 && words.getFirst().startsWith("-")) {
            String word = words.removeFirst();
            if (FOR_THE_REAL_COMMAND.contains(word.split("=", 2)[0])) return Optional.empty();
            switch (word) {
                case "-cp", "-classpath", "--class-path" -> classPath = words.removeFirst();
                case "-jar" -> isJar = true;
                default -> {
                    if (word.startsWith("--class-path=")) classPath = word.split("=", 2)[1];
                    else options.add(OPTIONS_WITH_VALUE.contains(word) ? word + "=" + words.removeFirst() : word);
                }
            }
        }
        String target = words.poll();
        if (target == null || target.startsWith("-") || target.startsWith("@")) return Optional.empty();
        return Optional.of(new JavaCommand(options, Optional.ofNullable(classPath), target, isJar, List.copyOf(words)));
    }

    /// Returns a launch whose class path is `dialect`, the command's and then the parent's. The dialect comes first
    /// because the command may still name Open MPI's own classes.
    ///
    /// @param folder what relative paths start from
    Launch toLaunch(Path dialect, Path folder) throws IOException {
        Launch launch = Launch.of(isJar ? mainClassOf(folder.resolve(target)) : target)
                .classPath(dialect)
                .jvmOptions(options.toArray(new String[0]))
                .args(arguments.toArray(new String[0]));
        if (isJar) return launch.classPath(folder.resolve(target));
        for (String entry :
                classPath.map(path -> path.split(File.pathSeparator, -1)).orElse(new String[0])) {
            for (Path path : expand(folder.resolve(entry))) launch = launch.classPath(path);
        }
        return launch;
    }

    private static List<Path> expand(Path entry) throws IOException {
        Path parent = entry.getParent();
        if (!entry.endsWith("*") || parent == null || !Files.isDirectory(parent)) return List.of(entry);
        try (Stream<Path> files = Files.list(parent)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }

    private static String mainClassOf(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            Manifest manifest = file.getManifest();
            String main = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
            if (main == null) throw new IOException(jar + " names no Main-Class in its manifest");
            return main;
        }
    }
}
