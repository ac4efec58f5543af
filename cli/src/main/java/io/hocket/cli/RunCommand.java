package io.hocket.cli;

import io.hocket.cli.RunArguments.Part;
import io.hocket.spawnd.Supervisor;
import io.hocket.spawnd.Terminal;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/// `hocket run`: turns the command line into a job, and supervises it.
final class RunCommand {
    /// Bounds the wait after a signal, in case nobody reads the job's last words.
    private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(10);

    private RunCommand() {}

    static int run(List<String> commandLine) throws IOException, InterruptedException {
        RunArguments arguments = new RunArguments(commandLine);
        if (arguments.wantsHelp()) {
            System.out.print(RunArguments.USAGE);
            return 0;
        }
        Settings.apply(arguments.settings());
        List<String> hocket = ClassPaths.ofRanks();
        List<Program> programs = new ArrayList<>();
        for (Part part : arguments.parts()) programs.add(resolve(part, arguments.settings(), hocket));
        return supervise(new JobSpec(Path.of(System.getProperty("java.home")), hocket, programs));
    }

    private static Program resolve(Part part, Map<String, String> settings, List<String> hocket) throws IOException {
        Optional<String> given = part.classPath().or(() -> Optional.ofNullable(System.getenv("CLASSPATH")));
        List<String> options = new ArrayList<>();
        List<String> classPath = new ArrayList<>();
        String mainClass;
        if (part.isJar()) {
            RunnableJar jar = RunnableJar.read(Path.of(part.target()));
            options.addAll(jar.jvmOptions());
            classPath.add(part.target());
            classPath.addAll(ClassPaths.expand(part.classPath()));
            mainClass = jar.mainClass();
        } else if (part.target().endsWith(".java")) {
            List<String> libraries = ClassPaths.expand(given);
            SourceCache.Entry compiled = SourceCache.compiled(
                    SourceProgram.of(Path.of(part.target()), libraries, hocket, part.jvmOptions()));
            classPath.add(compiled.classes().toString());
            classPath.addAll(libraries);
            classPath.add(compiled.sourceRoot().toString()); // For resources.
            mainClass = compiled.mainClass();
        } else {
            classPath.addAll(ClassPaths.expand(given.or(() -> Optional.of("."))));
            mainClass = part.target();
        }
        options.addAll(part.jvmOptions());
        settings.forEach((name, value) -> options.add("-D" + name + "=" + value));
        return new Program(part.ranks(), options, classPath, mainClass, part.arguments());
    }

    /// On SIGINT, SIGTERM or SIGHUP the JVM runs the hook, and then exits with that signal's usual status.
    private static int supervise(JobSpec job) throws IOException, InterruptedException {
        Supervisor supervisor = new Supervisor(job, Terminal.ofThisProcess());
        CompletableFuture<Boolean> finished = new CompletableFuture<>();
        Thread hook = new Thread(() -> {
            supervisor.cancel();
            finished.completeOnTimeout(false, TIME_TO_CLEAN_UP.toSeconds(), TimeUnit.SECONDS)
                    .join();
        });
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            return supervisor.run();
        } finally {
            finished.complete(true);
        }
    }
}
