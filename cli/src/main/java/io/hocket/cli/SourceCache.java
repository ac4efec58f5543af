package io.hocket.cli;

import io.hocket.HocketException;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.Folders;
import io.hocket.spawnd.client.Fingerprint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/// Keeps compiled source programs.
///
///     programs/KEY/VARIANT/classes    KEY stands for the main file, the class path, the options and the JDK
///     programs/KEY/VARIANT/entry      VARIANT stands for all the sources, which only compiling reveals
///
/// A variant is built under another name, appears by one rename, and never changes. So commands may race, and
/// editing a program does not disturb a job that runs it.
final class SourceCache {

    private static final Duration KEEP_UNUSED = Duration.ofDays(30);
    private static final String UNFINISHED = "unfinished-";
    private static final String ENTRY = "entry";
    private static final String CLASSES = "classes";
    private static final String MAIN_CLASS = "main";
    private static final String SOURCE_ROOT = "root";

    record Entry(Path classes, String mainClass, Path sourceRoot) {}

    private SourceCache() {}

    /// Returns the program's classes, or throws if it needs compiling.
    static Entry cached(SourceProgram program) throws IOException {
        return findCurrent(use(program)).orElseThrow(() -> new IOException(program.file() + " is not compiled"));
    }

    static Entry compiled(SourceProgram program) {
        Path programs = folder();
        try {
            Path variants = use(program);
            Optional<Entry> cached = findCurrent(variants);
            if (cached.isPresent()) return cached.get();
            addVariant(program, variants);
            deleteUnused(programs);
            return findCurrent(variants)
                    .orElseThrow(() -> new HocketException(
                            "the sources of " + program.file() + " changed while they were compiled. Run it again."));
        } catch (IOException e) {
            throw new HocketException(
                    "cannot compile %s into %s (%s). Set %s to a folder that you can write."
                            .formatted(program.file(), programs, e, Daemons.CACHE.name()),
                    e);
        }
    }

    private static Path folder() {
        return Path.of(Daemons.CACHE.get(), "programs").toAbsolutePath();
    }

    /// Returns the folder of the program's variants, marked as used.
    private static Path use(SourceProgram program) throws IOException {
        Path variants = Files.createDirectories(folder().resolve(key(program)));
        return Files.setLastModifiedTime(variants, FileTime.from(Instant.now()));
    }

    private static String key(SourceProgram program) throws IOException {
        List<String> words = new ArrayList<>(program.compilerOptions());
        words.add(Runtime.version().toString());
        words.add(program.file().toString());
        words.add(Fingerprint.ofContent(program.file()));
        words.add(Fingerprint.ofClassPath(program.classPath()));
        // A new file in the same package can hide an imported class.
        String[] siblings = program.folder().toFile().list((_, name) -> name.endsWith(".java"));
        if (siblings != null) Arrays.stream(siblings).sorted().forEach(words::add);
        return Fingerprint.of(words);
    }

    private static Optional<Entry> findCurrent(Path variants) throws IOException {
        for (Path variant : Folders.list(variants)) {
            if (variant.getFileName().toString().startsWith(UNFINISHED)) continue;
            Properties entry = new Properties();
            try (var in = Files.newInputStream(variant.resolve(ENTRY))) {
                entry.load(in);
            }
            if (entry.stringPropertyNames().stream()
                    .filter(name -> name.startsWith("/"))
                    .allMatch(source -> Fingerprint.ofContent(Path.of(source)).equals(entry.getProperty(source)))) {
                return Optional.of(new Entry(
                        variant.resolve(CLASSES),
                        entry.getProperty(MAIN_CLASS),
                        Path.of(entry.getProperty(SOURCE_ROOT))));
            }
        }
        return Optional.empty();
    }

    private static void addVariant(SourceProgram program, Path variants) throws IOException {
        Path unfinished = Files.createTempDirectory(variants, UNFINISHED);
        try {
            SourceCompiler.Result result =
                    SourceCompiler.compile(program, Files.createDirectory(unfinished.resolve(CLASSES)));
            Properties entry = new Properties();
            entry.setProperty(MAIN_CLASS, result.mainClass());
            entry.setProperty(SOURCE_ROOT, result.sourceRoot().toString());
            result.sources().forEach((source, content) -> entry.setProperty(source.toString(), content));
            try (var out = Files.newOutputStream(unfinished.resolve(ENTRY))) {
                entry.store(out, null);
            }
            publish(
                    unfinished,
                    variants.resolve(Fingerprint.of(List.of(result.sources().toString()))));
        } finally {
            if (Files.exists(unfinished)) Folders.delete(unfinished);
        }
    }

    private static void publish(Path unfinished, Path variant) throws IOException {
        try {
            Files.move(unfinished, variant, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            if (!Files.isDirectory(variant)) throw e; // Otherwise a rival has published the same classes.
        }
    }

    private static void deleteUnused(Path programs) throws IOException {
        for (Path variants : Folders.list(programs)) {
            try {
                if (variants.getFileName().toString().matches("[0-9a-f]{32}")
                        && Folders.isOlderThan(variants, KEEP_UNUSED)) {
                    Folders.delete(variants);
                }
            } catch (IOException deletedByRival) {
                // What remains is left to the next compilation.
            }
        }
    }
}
