package io.hocket.cli;

import io.hocket.spawnd.client.JobSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The command line of `hocket run`.
final class RunArguments {
    static final String USAGE = """
            Usage: hocket run [OPTIONS] (File.java | MainClass | -jar app.jar) [ARGS] [: [OPTIONS] PROGRAM [ARGS]]...
            Runs a program on several ranks. Programs separated by ":" form one world.
              -n N           The number of ranks, 1 by default; at most %d in all.
              -cp PATH       The program's class path; dir/* stands for the jars in dir.
              -Dhocket.x=y   A setting for the whole job. `hocket info` lists them.
              -D, -X, -ea, --add-opens, --enable-preview and the like go to the program's JVMs.
              --fresh        Uses new JVMs in place of warm workers, and leaves nothing running.
              --             The program follows, and ":" is an ordinary argument to it.
              -h, --help     Shows this help.
            """.formatted(JobSpec.MAX_RANKS);

    private static final List<String> JVM_OPTION_PREFIXES = List.of(
            "-D",
            "-X",
            "-ea:",
            "-da:",
            "-enableassertions",
            "-disableassertions",
            "-verbose",
            "-agentlib:",
            "-agentpath:",
            "-javaagent:");
    private static final Set<String> JVM_SWITCHES = Set.of(
            "-ea",
            "-da",
            "-esa",
            "-dsa",
            "-enablesystemassertions",
            "-disablesystemassertions",
            "-server",
            "-showversion",
            "--enable-preview");
    private static final Set<String> JVM_OPTIONS_WITH_VALUE = Set.of(
            "--add-opens",
            "--add-exports",
            "--add-reads",
            "--add-modules",
            "--module-path",
            "--patch-module",
            "--enable-native-access",
            "--illegal-native-access",
            "--sun-misc-unsafe-memory-access",
            "--finalization");

    /// One program, as written.
    ///
    /// @param jvmOptions each a single word, with `=` before a value
    /// @param target a source file or a class, or a jar if `isJar`
    record Part(
            int ranks,
            List<String> jvmOptions,
            Optional<String> classPath,
            String target,
            boolean isJar,
            List<String> arguments) {}

    private final Deque<String> words;
    private final List<Part> parts = new ArrayList<>();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private boolean wantsHelp;
    private boolean fresh;

    RunArguments(List<String> commandLine) {
        words = new ArrayDeque<>(commandLine);
        do {
            readPart();
        } while (!wantsHelp && words.poll() != null);
        if (parts.stream().mapToLong(Part::ranks).sum() > JobSpec.MAX_RANKS) {
            throw new UsageException("the programs have more than the limit of " + JobSpec.MAX_RANKS + " ranks in all");
        }
    }

    List<Part> parts() {
        return parts;
    }

    Map<String, String> settings() {
        return settings;
    }

    boolean isFresh() {
        return fresh;
    }

    boolean wantsHelp() {
        return wantsHelp;
    }

    /// Reads up to the next ":".
    private void readPart() {
        int ranks = 1;
        List<String> jvmOptions = new ArrayList<>();
        Optional<String> classPath = Optional.empty();
        boolean isJar = false;
        boolean takesRest = false;
        while (!words.isEmpty() && words.getFirst().startsWith("-")) {
            String option = words.removeFirst();
            switch (option.startsWith("--") ? option.split("=", 2)[0] : option) {
                case "-n", "-np" -> ranks = parseRanks(valueOf(option));
                case "-cp", "-classpath", "--class-path" -> classPath = Optional.of(valueOf(option));
                case "-jar" -> isJar = true;
                case "--" -> takesRest = true;
                case "--fresh" -> fresh = true;
                case "-h", "--help" -> {
                    wantsHelp = true;
                    return;
                }
                default -> readJvmOption(option, jvmOptions);
            }
        }
        if (words.isEmpty() || words.getFirst().equals(":")) {
            throw new UsageException(
                    "name a program to run: File.java, -cp PATH MainClass, or -jar app.jar. See hocket run --help."
                            + (parts.isEmpty() ? "" : " To pass \":\" as an argument, put -- before the program."));
        }
        String target = words.removeFirst();
        List<String> arguments = new ArrayList<>();
        while (!words.isEmpty() && (takesRest || !words.getFirst().equals(":"))) arguments.add(words.removeFirst());
        parts.add(new Part(ranks, jvmOptions, classPath, target, isJar, arguments));
    }

    private void readJvmOption(String option, List<String> jvmOptions) {
        String[] nameAndValue = option.split("=", 2);
        String name = nameAndValue[0];
        if (name.startsWith("-Dhocket.")) {
            settings.put(name.substring("-D".length()), nameAndValue.length == 2 ? nameAndValue[1] : "");
        } else if (JVM_OPTIONS_WITH_VALUE.contains(name)) {
            jvmOptions.add(name + "=" + valueOf(option));
        } else if (JVM_SWITCHES.contains(option) || JVM_OPTION_PREFIXES.stream().anyMatch(option::startsWith)) {
            jvmOptions.add(option);
        } else {
            throw new UsageException("run has no option " + option + ". See hocket run --help.");
        }
    }

    private String valueOf(String option) {
        if (option.contains("=")) return option.substring(option.indexOf('=') + 1);
        if (words.isEmpty()) throw new UsageException(option + " needs a value");
        return words.removeFirst();
    }

    private static int parseRanks(String text) {
        int ranks = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        if (ranks < 1 || ranks > JobSpec.MAX_RANKS) {
            throw new UsageException(
                    "-n is \"%s\": expected a number of ranks from 1 to %d".formatted(text, JobSpec.MAX_RANKS));
        }
        return ranks;
    }
}
