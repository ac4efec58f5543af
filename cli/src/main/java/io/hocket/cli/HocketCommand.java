package io.hocket.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.HocketException;
import io.hocket.bench.BenchCommand;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/// The command's help, and the subcommands that picocli parses.
@Command(
        name = "hocket",
        description = "MPI-style message passing for JVM processes.",
        mixinStandardHelpOptions = true,
        versionProvider = HocketCommand.Version.class)
final class HocketCommand {
    private HocketCommand() {}

    static int execute(String[] arguments) {
        return commandLine().execute(arguments);
    }

    static CommandLine commandLine() {
        return new CommandLine(new HocketCommand())
                .addSubcommand("run", listedOnly("Runs a program on several ranks. See hocket run --help."))
                .addSubcommand("mpiexec", listedOnly("Runs a program as Open MPI's mpiexec does."))
                .addSubcommand("mpjrun", listedOnly("Runs a program as MPJ Express's mpjrun.sh does."))
                .addSubcommand("java", listedOnly("Becomes one JVM with Hocket's flags and jars."))
                .addSubcommand("classpath", listedOnly("Prints the class path to compile a program with. Takes --api."))
                .addSubcommand(new SpawndCommand())
                .addSubcommand(new PsCommand())
                .addSubcommand(new StackCommand())
                .addSubcommand(new AotCommand())
                .addSubcommand(new InfoCommand())
                .addSubcommand(new CompletionCommand())
                .addSubcommand("bench", new BenchCommand())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, _, _) -> {
                    if (failure instanceof HocketException || failure instanceof IOException)
                        return Main.explain(failure);
                    throw failure;
                });
    }

    /// Describes a subcommand that the script or [Main] takes before it gets here.
    private static CommandSpec listedOnly(String description) {
        CommandSpec command = CommandSpec.create()
                .addOption(OptionSpec.builder("-h", "--help").usageHelp(true).build());
        command.usageMessage().description(description);
        return command;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() throws IOException {
            try (InputStream file = Objects.requireNonNull(Version.class.getResourceAsStream("version.txt"))) {
                String version = new String(file.readAllBytes(), UTF_8).strip();
                return new String[] {"hocket " + version + " on JDK " + Runtime.version()};
            }
        }
    }
}
