package io.hocket.cli;

import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.FreshJob;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.client.Program;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
        Caller caller = Caller.self();
        Outcome outcome =
                run(installation, Programs.of(arguments, caller, installation.classPath()), arguments, caller);
        if (!outcome.message().isEmpty()) System.err.println("hocket: " + outcome.message());
        return outcome.status();
    }

    /// Returns whether the user's daemon may run the command, here and in the [CommandServer].
    static boolean suitsDaemon(RunArguments arguments) {
        return !arguments.wantsHelp() && !arguments.isFresh();
    }

    /// A job whose input no worker can open, or for which the pool has no room, gets new JVMs.
    private static Outcome run(Installation installation, List<Program> programs, RunArguments arguments, Caller caller)
            throws IOException, InterruptedException {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        OutputStream err = new FileOutputStream(FileDescriptor.err);
        boolean merged = Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"));
        Optional<Input> input = suitsDaemon(arguments) ? Input.of(caller.process()) : Optional.empty();
        if (input.isPresent()) {
            try (DaemonClient daemon = Daemons.connect(installation)) {
                CommandServer.introduceSelf(daemon, arguments.settings(), installation);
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
}
