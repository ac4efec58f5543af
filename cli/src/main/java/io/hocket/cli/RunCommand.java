package io.hocket.cli;

import io.hocket.cli.RunArguments.Part;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.FreshJob;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.client.ProcFiles;
import io.hocket.spawnd.client.Program;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// `hocket run`: turns the command line into a job, and runs it.
final class RunCommand {

    private RunCommand() {}

    static int run(List<String> commandLine) throws IOException, InterruptedException {
        RunArguments arguments = new RunArguments(commandLine);
        if (arguments.wantsHelp()) {
            System.out.print(RunArguments.USAGE);
            return 0;
        }
        Settings.apply(arguments.settings());
        Installation installation = ClassPaths.installation();
        List<Program> programs = new ArrayList<>();
        for (Part part : arguments.parts()) programs.add(resolve(part, arguments.settings(), installation.classPath()));
        Outcome outcome = run(installation, programs, arguments.isFresh());
        if (!outcome.message().isEmpty()) System.err.println("hocket: " + outcome.message());
        return outcome.status();
    }

    /// A job whose input no worker can open, or for which the pool has no room, gets new JVMs.
    private static Outcome run(Installation installation, List<Program> programs, boolean fresh)
            throws IOException, InterruptedException {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        OutputStream err = new FileOutputStream(FileDescriptor.err);
        boolean merged = Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"));
        Optional<Input> input = fresh ? Optional.empty() : Input.ofThisProcess();
        if (input.isPresent()) {
            try (DaemonClient daemon = Daemons.connect(installation)) {
                DaemonJob job = new DaemonJob(daemon, out, err);
                try (CancelOnSignal signals = new CancelOnSignal(job::cancel)) {
                    Outcome outcome = job.run(new JobSpec(programs, input.get(), merged, null));
                    if (outcome.status() != Outcome.POOL_FULL) return outcome;
                }
            }
        }
        FreshJob job = new FreshJob(installation, new JobSpec(programs, Input.INHERITED, merged, null));
        try (CancelOnSignal signals = new CancelOnSignal(job::cancel)) {
            return job.run(out, err);
        }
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
        options.addAll(Settings.asJvmOptions(settings));
        try {
            return new Program(
                    part.ranks(),
                    options,
                    classPath,
                    mainClass,
                    part.arguments(),
                    Environment.ofThisProcess(),
                    ProcFiles.own("cwd"));
        } catch (IllegalArgumentException tooLong) {
            throw new UsageException(tooLong.getMessage() + ". Pass the data in a file");
        }
    }
}
