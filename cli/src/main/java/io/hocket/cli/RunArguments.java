package io.hocket.cli;

import io.hocket.core.engine.EngineSettings;
import io.hocket.mpi.Dialect;
import io.hocket.mpi.JavaCommand;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.TaskOptions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The command line of `hocket run`.
final class RunArguments {
    static final String MPI_LIST = """
            none  Hocket's own start-up alone (the default)
            pmi2  PMI 1 and 2 as well, on PMI_FD, for programs of MPICH and its kin
            """;

    static final String USAGE = """
            Usage: hocket run [OPTIONS] (File.java | MainClass | -jar app.jar) [ARGS] [: [OPTIONS] PROGRAM [ARGS]]...
            Runs a program on several ranks. Programs separated by ":" form one world.
              -n N           The number of ranks: by default 1, or one for each slot of the hosts. At most %d on a host.
              -cp PATH       The program's class path; dir/* stands for the jars in dir.
              -Dhocket.x=y   A setting for the whole job. `hocket info` lists them.
              -D, -X, -ea, --add-opens, --enable-preview and the like go to the program's JVMs.
              --fresh        Uses new JVMs in place of warm workers, and leaves nothing running.
              --report FILE.html    Records the job on new JVMs, and writes a page with its timeline, waits and traffic.
              --hosts a:4,b  Runs on these hosts, with that many slots each. In a Slurm allocation, its nodes are the default.
              --hostfile F   The same from a file, with "a slots=4" or "a:4" on each line.
              --map-by slot|host    Fills one host after another (the default), or deals the ranks out in turn.
              --bind-to core|none   Holds each rank to one core, or not (the default).
              --launch-agent CMD    Reaches the hosts with CMD, which is called like ssh.
              --api openmpi|mpj     Which dialect package mpi speaks: Open MPI's (the default) or MPJ Express's.
              --env A=B      Sets a variable for the program.
              --wdir FOLDER  The program's working folder, from which its relative paths start.
              --tag-output   Starts each line of output with the rank that wrote it.
              --exec         The program is a command, and not Java.
              --mpi=none|pmi2|list  With pmi2, each rank gets PMI, which an MPICH program needs.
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

    /// One program, as written.
    ///
    /// @param jvmOptions each a single word, with `=` before a value
    /// @param target a source file or a class, or a jar if `isJar`
    /// @param ranks zero if none were given
    /// @param isCommand whether `target` is a command instead
    record Part(
            int ranks,
            List<String> jvmOptions,
            Optional<String> classPath,
            String target,
            boolean isJar,
            boolean isCommand,
            List<String> arguments,
            Map<String, String> variables,
            Optional<String> folder) {
        boolean isSource() {
            return !isJar && !isCommand && target.endsWith(".java");
        }
    }

    private final Deque<String> words;
    private final List<Part> parts = new ArrayList<>();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private boolean wantsHelp;
    private boolean fresh;
    private Optional<Report> report = Optional.empty();
    private final HostOptions hosts = new HostOptions();
    private boolean bound;
    private boolean pmi;
    private boolean tagged;
    private Optional<Dialect> api = Optional.empty();
    private boolean wantsMpiList;

    RunArguments(List<String> commandLine) {
        words = new ArrayDeque<>(commandLine);
        do {
            readPart();
        } while (!wantsHelp && words.poll() != null);
    }

    List<Part> parts() {
        return parts;
    }

    Map<String, String> settings() {
        return settings;
    }

    Optional<Report> report() {
        return report;
    }

    /// Returns the dialect of package `mpi`, if one was asked for.
    Optional<Dialect> api() {
        return api;
    }

    HostOptions hosts() {
        return hosts;
    }

    /// Returns how the ranks of a part are started.
    TaskOptions tasksOf(Part part) {
        return new TaskOptions(part.isCommand(), bound, pmi, tagged, List.of());
    }

    boolean needsNewProcesses() {
        boolean needed = fresh || report.isPresent();
        for (Part part : parts) needed |= tasksOf(part).needsNewProcess();
        return needed;
    }

    /// Settles the number of ranks of each program.
    ///
    /// @param slots what a lone program gets by default
    /// @param limit the most in all
    void fit(int slots, int limit) {
        long total = 0;
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            int ranks = part.ranks() > 0 ? part.ranks() : parts.size() == 1 ? slots : 1;
            parts.set(
                    i,
                    new Part(
                            ranks,
                            part.jvmOptions(),
                            part.classPath(),
                            part.target(),
                            part.isJar(),
                            part.isCommand(),
                            part.arguments(),
                            part.variables(),
                            part.folder()));
            total += ranks;
        }
        if (total > limit)
            throw new UsageException("the programs have more than the limit of " + limit + " ranks in all");
    }

    String help() {
        return wantsMpiList ? MPI_LIST : USAGE;
    }

    boolean wantsHelp() {
        return wantsHelp;
    }

    /// Reads up to the next ":".
    private void readPart() {
        int ranks = 0;
        List<String> jvmOptions = new ArrayList<>();
        Optional<String> classPath = Optional.empty();
        boolean isJar = false;
        boolean isCommand = false;
        boolean takesRest = false;
        Map<String, String> variables = new LinkedHashMap<>();
        Optional<String> folder = Optional.empty();
        while (!words.isEmpty() && words.getFirst().startsWith("-")) {
            String option = words.removeFirst();
            switch (option.startsWith("--") ? option.split("=", 2)[0] : option) {
                case "-n", "-np" -> ranks = parseRanks(valueOf(option));
                case "-cp", "-classpath", "--class-path" -> classPath = Optional.of(valueOf(option));
                case "-jar" -> isJar = true;
                case "--" -> takesRest = true;
                case "--fresh" -> fresh = true;
                case "--report" -> {
                    report = Optional.of(new Report(valueOf(option)));
                    settings.put(
                            EngineSettings.RECORD.name(), report.get().folder().toString());
                }
                case "--exec" -> isCommand = true;
                case "--api" ->
                    api = Optional.of(
                            Dialect.valueOf(choiceOf(option, "openmpi", "mpj").toUpperCase(Locale.ROOT)));
                case "--env" -> readVariable(valueOf(option), variables);
                case "--wdir" -> folder = Optional.of(valueOf(option));
                case "--tag-output" -> tagged = true;
                case "--hosts" -> hosts.addHosts(valueOf(option));
                case "--hostfile" -> hosts.setFile(valueOf(option));
                case "--map-by" -> hosts.setMapBy(valueOf(option));
                case "--launch-agent" -> hosts.setAgent(valueOf(option));
                case "--bind-to" -> bound = choiceOf(option, "core", "none").equals("core");
                case "--mpi" -> {
                    String choice = choiceOf(option, "none", "pmi2", "list");
                    pmi = choice.equals("pmi2");
                    wantsMpiList = choice.equals("list");
                    wantsHelp = wantsMpiList;
                    if (wantsHelp) return;
                }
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
        if (isCommand && (isJar || classPath.isPresent() || !jvmOptions.isEmpty())) {
            throw new UsageException("--exec starts no JVM, so it takes no -cp, -jar or JVM option");
        }
        String target = words.removeFirst();
        List<String> arguments = new ArrayList<>();
        while (!words.isEmpty() && (takesRest || !words.getFirst().equals(":"))) arguments.add(words.removeFirst());
        parts.add(new Part(ranks, jvmOptions, classPath, target, isJar, isCommand, arguments, variables, folder));
    }

    private void readJvmOption(String option, List<String> jvmOptions) {
        String[] nameAndValue = option.split("=", 2);
        String name = nameAndValue[0];
        if (name.startsWith("-Dhocket.")) {
            settings.put(name.substring("-D".length()), nameAndValue.length == 2 ? nameAndValue[1] : "");
        } else if (JavaCommand.OPTIONS_WITH_VALUE.contains(name)) {
            jvmOptions.add(name + "=" + valueOf(option));
        } else if (JVM_SWITCHES.contains(option) || JVM_OPTION_PREFIXES.stream().anyMatch(option::startsWith)) {
            jvmOptions.add(option);
        } else {
            throw new UsageException("run has no option " + option + ". See hocket run --help.");
        }
    }

    private static void readVariable(String assignment, Map<String, String> variables) {
        int equals = assignment.indexOf('=');
        if (equals < 1) throw new UsageException("--env is \"" + assignment + "\": expected NAME=VALUE");
        variables.put(assignment.substring(0, equals), assignment.substring(equals + 1));
    }

    private String valueOf(String option) {
        if (option.contains("=")) return option.substring(option.indexOf('=') + 1);
        if (words.isEmpty()) throw new UsageException(option + " needs a value");
        return words.removeFirst();
    }

    private String choiceOf(String option, String... choices) {
        String value = valueOf(option);
        if (List.of(choices).contains(value)) return value;
        throw new UsageException(
                "%s is \"%s\": expected %s".formatted(option.split("=", 2)[0], value, String.join(" or ", choices)));
    }

    private static int parseRanks(String text) {
        int ranks = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        if (ranks < 1 || ranks > JobSpec.MAX_CLUSTER_RANKS) {
            throw new UsageException("-n is \"%s\": expected a number of ranks from 1 to %d on each host, and %d in all"
                    .formatted(text, JobSpec.MAX_RANKS, JobSpec.MAX_CLUSTER_RANKS));
        }
        return ranks;
    }
}
