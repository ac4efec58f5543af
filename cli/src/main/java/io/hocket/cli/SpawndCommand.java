package io.hocket.cli;

import io.hocket.HocketException;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.DaemonAddress;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.client.ProcFiles;
import io.hocket.spawnd.client.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/// `hocket spawnd`: looks after the daemon.
@Command(
        name = "spawnd",
        description = "Starts, shows or stops the daemon that keeps warm workers.",
        mixinStandardHelpOptions = true)
final class SpawndCommand {
    private static final int NOT_RUNNING = 3;

    @Option(
            names = "-D",
            paramLabel = "SETTING=VALUE",
            scope = ScopeType.INHERIT,
            description = "A setting, as for hocket run.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Command(
            description = "Starts the daemon, and waits until it has warm workers for jobs in this folder.",
            mixinStandardHelpOptions = true)
    int start(
            @Option(
                            names = "-n",
                            paramLabel = "RANKS",
                            defaultValue = "4",
                            description = "The size of the jobs. Default: 4.")
                    int ranks)
            throws IOException {
        Settings.apply(settings);
        if (ranks < 1 || ranks > JobSpec.MAX_RANKS)
            throw new UsageException("-n is " + ranks + ": expected 1 to " + JobSpec.MAX_RANKS);
        Program program = new Program(
                ranks,
                Settings.asJvmOptions(settings),
                List.of(),
                "",
                List.of(),
                Environment.ofThisProcess(),
                ProcFiles.own("cwd"));
        Installation installation = ClassPaths.installation();
        try (DaemonClient daemon = Daemons.connect(installation)) {
            CommandServer.introduceSelf(daemon, settings, installation);
            Outcome outcome =
                    daemon.call(Note.Kind.PREPARE, new JobSpec(List.of(program), Input.EMPTY, false, null).toBytes());
            if (outcome.status() != 0) throw new HocketException(outcome.message());
            return 0;
        }
    }

    @Command(
            description = "Shows each daemon's workers, and why others were retired. Exits with 3 if none runs.",
            mixinStandardHelpOptions = true)
    int status() throws IOException {
        int running = forEachDaemon((socket, daemon) -> {
            System.out.println(
                    daemon.call(Note.Kind.STATUS, new byte[0]).message() + "log: " + DaemonAddress.logOf(socket));
        });
        return running > 0 ? 0 : NOT_RUNNING;
    }

    @Command(description = "Stops your daemons, with their workers and jobs.", mixinStandardHelpOptions = true)
    int stop() throws IOException {
        forEachDaemon((_, daemon) -> daemon.call(Note.Kind.STOP, new byte[0]));
        return 0;
    }

    private interface Action {
        void apply(Path socket, DaemonClient daemon) throws IOException;
    }

    /// Returns the number of daemons. One that does not answer as it should does not keep the others from their turn.
    private int forEachDaemon(Action action) throws IOException {
        Settings.apply(settings);
        int running = 0;
        List<String> problems = new ArrayList<>();
        for (Path socket : DaemonAddress.socketsIn(Daemons.userFolder())) {
            try (DaemonClient daemon = DaemonClient.connect(socket).orElse(null)) {
                if (daemon == null) continue;
                running++;
                action.apply(socket, daemon);
            } catch (IOException e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        }
        if (!problems.isEmpty()) throw new IOException(String.join("\n", problems));
        if (running == 0) System.out.println("no daemon is running");
        return running;
    }
}
