package io.hocket.cli;

import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.ClusterJob;
import io.hocket.spawnd.FreshJob;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.client.Program;
import io.hocket.spawnd.hosts.Cluster;
import io.hocket.spawnd.hosts.Host;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// `hocket run`: turns the command line into a job, and runs it.
final class RunCommand {

    private RunCommand() {}

    static int run(List<String> commandLine) throws IOException, InterruptedException {
        RunArguments arguments = new RunArguments(commandLine);
        if (arguments.wantsHelp()) {
            System.out.print(arguments.help());
            return 0;
        }
        Settings.apply(arguments.settings());
        Installation installation = ClassPaths.installation();
        Caller caller = Caller.self();
        Optional<Cluster> cluster = arguments.hosts().mayLeaveHost(caller.environment())
                ? arguments.hosts().cluster(System.getenv())
                : Optional.empty();
        if (arguments.report().isPresent()) arguments.report().get().prepare();
        Outcome outcome = cluster.isPresent()
                ? runOn(cluster.get(), installation, arguments, caller)
                : runHere(installation, arguments, caller);
        if (!outcome.message().isEmpty()) System.err.println("hocket: " + outcome.message());
        if (arguments.report().isPresent()) arguments.report().get().write();
        return outcome.status();
    }

    /// Returns whether the user's daemon may run the command, here and in the [CommandServer].
    static boolean suitsDaemon(RunArguments arguments, Caller caller) {
        return !arguments.wantsHelp()
                && !arguments.needsNewProcesses()
                && !arguments.hosts().mayLeaveHost(caller.environment());
    }

    /// A job whose input no worker can open, or for which the pool has no room, gets new JVMs.
    private static Outcome runHere(Installation installation, RunArguments arguments, Caller caller)
            throws IOException, InterruptedException {
        arguments.fit(1, JobSpec.MAX_RANKS);
        List<Program> programs = Programs.of(arguments, caller, installation.classPath());
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        OutputStream err = new FileOutputStream(FileDescriptor.err);
        boolean merged = isOutputMerged();
        Optional<Input> input = suitsDaemon(arguments, caller) ? Input.of(caller.process()) : Optional.empty();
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

    private static Outcome runOn(Cluster cluster, Installation installation, RunArguments arguments, Caller caller)
            throws IOException, InterruptedException {
        arguments.fit(
                cluster.hosts().stream().mapToInt(Host::slots).sum(),
                Math.min(cluster.hosts().stream().mapToInt(Host::maxSlots).sum(), JobSpec.MAX_CLUSTER_RANKS));
        List<Program> programs = Programs.of(arguments, caller, installation.classPath());
        Map<String, String> sources = new HashMap<>();
        for (int i = 0; i < programs.size(); i++) {
            RunArguments.Part part = arguments.parts().get(i);
            if (part.isSource()) sources.put(programs.get(i).classPath().getFirst(), part.target());
        }
        ClusterJob job = new ClusterJob(
                installation,
                new JobSpec(programs, Input.INHERITED, isOutputMerged(), null),
                sources,
                cluster,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err));
        try (CancelOnSignal signals = new CancelOnSignal(job::cancel)) {
            return job.run();
        }
    }

    private static boolean isOutputMerged() throws IOException {
        return Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"));
    }
}
