package io.hocket.cli;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/// `hocket completion`: prints the script with which bash completes the command.
@Command(
        name = "completion",
        description = "Prints the completion script for bash. Use: source <(hocket completion)",
        mixinStandardHelpOptions = true)
final class CompletionCommand implements Runnable {
    /// An option in a help text, and its choices if they follow, as in `--map-by slot|host`.
    private static final Pattern OPTION = Pattern.compile("(?<= )(--?[a-z][a-z-]*)(?:[ =](\\w+(?:\\|\\w+)+))?");

    @Override
    public void run() {
        CommandLine hocket = HocketCommand.commandLine();
        hocket.getSubcommands().forEach((name, command) -> addOptions(command.getCommandSpec(), helpOf(name)));
        // Picocli turns off bash's own completion, which finds the program and the files that options name.
        System.out.print(AutoComplete.bash("hocket", hocket).replace("compopt +o default", "compopt -o default"));
    }

    /// Some commands parse their own arguments, so their help is where their options are listed.
    private static String helpOf(String command) {
        return switch (command) {
            case "run" -> RunArguments.USAGE;
            case "mpiexec" -> new Mpiexec(List.of()).usage();
            case "mpjrun" -> new Mpjrun(List.of()).usage();
            case "java", "classpath" -> " --api openmpi|mpj";
            default -> "";
        };
    }

    private static void addOptions(CommandSpec command, String help) {
        for (Matcher found = OPTION.matcher(help); found.find(); ) {
            if (command.optionsMap().containsKey(found.group(1))) continue;
            OptionSpec.Builder option = OptionSpec.builder(found.group(1));
            if (found.group(2) != null) {
                option.type(String.class)
                        .paramLabel(found.group(1))
                        .completionCandidates(List.of(found.group(2).split("\\|")));
            }
            command.addOption(option.build());
        }
    }
}
