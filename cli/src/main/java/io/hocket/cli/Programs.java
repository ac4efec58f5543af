package io.hocket.cli;

import io.hocket.cli.RunArguments.Part;
import io.hocket.mpi.Dialect;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Turns the parts of a command line into programs.
final class Programs {
    private Programs() {}

    /// @param hocket the class path of Hocket's that sources are compiled against
    static List<Program> of(RunArguments arguments, Caller caller, List<String> hocket) throws IOException {
        List<Program> programs = new ArrayList<>();
        for (Part part : arguments.parts()) programs.add(resolve(part, arguments, caller, hocket));
        return programs;
    }

    private static Program resolve(Part part, RunArguments arguments, Caller caller, List<String> hocket)
            throws IOException {
        Path folder = caller.folder().resolve(part.folder().orElse(""));
        Environment environment = caller.environment().with(part.variables());
        Optional<String> given = part.classPath().or(() -> environment.get("CLASSPATH"));
        if (part.folder().isPresent() && !Files.isDirectory(folder)) {
            throw new UsageException(
                    "there is no working folder " + part.folder().get());
        }
        List<String> options = new ArrayList<>();
        List<String> classPath = new ArrayList<>();
        String mainClass;
        if (part.isCommand()) {
            for (String word : part.arguments()) Environment.requireText("the argument", word);
            mainClass = part.target();
        } else if (part.isJar()) {
            RunnableJar jar = RunnableJar.read(folder.resolve(part.target()));
            options.addAll(jar.jvmOptions());
            classPath.add(part.target());
            classPath.addAll(ClassPaths.expand(part.classPath(), folder));
            mainClass = jar.mainClass();
        } else if (part.isSource()) {
            List<String> libraries = withMpi(ClassPaths.expand(given, folder), arguments, hocket);
            SourceProgram source = SourceProgram.of(
                    folder.resolve(part.target()),
                    libraries.stream()
                            .map(entry -> folder.resolve(entry).toString())
                            .toList(),
                    hocket,
                    part.jvmOptions());
            // The compiler's memory and its relative paths have no place in the daemon.
            SourceCache.Entry compiled = caller.isSelf() ? SourceCache.compiled(source) : SourceCache.cached(source);
            classPath.add(compiled.classes().toString());
            classPath.addAll(libraries);
            classPath.add(compiled.sourceRoot().toString()); // For resources.
            mainClass = compiled.mainClass();
        } else {
            classPath.addAll(ClassPaths.expand(given.or(() -> Optional.of(".")), folder));
            mainClass = part.target();
        }
        if (!part.isCommand() && !part.isSource()) classPath = withMpi(classPath, arguments, hocket);
        List<String> words = new ArrayList<>(part.arguments());
        if (!part.isCommand() && arguments.api().equals(Optional.of(Dialect.MPJ))) {
            words.addFirst(mainClass);
            mainClass = Dialect.MPJ_MAIN;
        }
        options.addAll(part.jvmOptions());
        options.addAll(Settings.asJvmOptions(arguments.settings()));
        try {
            return new Program(
                    part.ranks(),
                    options,
                    classPath,
                    mainClass,
                    words,
                    environment,
                    (part.folder().isPresent()
                                    ? folder.toRealPath()
                                    : caller.process().resolve("cwd"))
                            .toString(),
                    arguments.tasksOf(part));
        } catch (IllegalArgumentException tooLong) {
            throw new UsageException(tooLong.getMessage() + ". Pass the data in a file");
        }
    }

    /// Adds the jar of package `mpi`. One that was asked for comes first, to hide the original that the program may
    /// still have on its class path. The default comes last, where a program that does not use it never opens it.
    private static List<String> withMpi(List<String> classPath, RunArguments arguments, List<String> hocket) {
        List<String> all = new ArrayList<>(classPath);
        Optional<String> jar = arguments.api().orElse(Dialect.OPENMPI).jarBeside(hocket);
        if (jar.isEmpty()) return all;
        boolean first = arguments.api().isPresent();
        for (String entry : classPath)
            first |= entry.equals("mpi.jar") || entry.endsWith("/mpi.jar") || entry.endsWith("mpj.jar");
        all.add(first ? 0 : all.size(), jar.get());
        return all;
    }
}
