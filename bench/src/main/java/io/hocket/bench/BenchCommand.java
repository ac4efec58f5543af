package io.hocket.bench;

import io.hocket.HocketException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// Runs Hocket's ranks and then the C peers, never both at once, and prints their times side by side.
@Command(name = "bench", description = "Time Hocket, beside a C MPI if one is installed.", sortOptions = false)
public final class BenchCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "CASE[:BYTES]",
            description = "pingpong, stream, barrier, bcast, allreduce, allgather, alltoall, put or fetchadd."
                    + " Default: every case at its usual sizes.")
    private List<String> cases = new ArrayList<>();

    @Option(names = "-n", paramLabel = "RANKS", description = "The number of ranks. Default: 2.")
    private int ranks = 2;

    @Option(
            names = "--memory",
            paramLabel = "heap|native|shared",
            description = "Where Hocket's buffers lie: arrays, an arena or shared spans. Default: heap.")
    private String memory = "heap";

    @Option(
            names = "--api",
            paramLabel = "openmpi|mpj",
            description = "Make the calls through this dialect of package mpi. Native memory is then direct buffers.")
    private @Nullable String api;

    @Option(names = "--touch", description = "In each operation the sender writes and the receiver reads every byte.")
    private boolean touch;

    @Option(names = "--tcp", description = "Go through the network on loopback, with new JVMs, beside C MPI over TCP.")
    private boolean tcp;

    @Option(
            names = "--peer",
            paramLabel = "SCRIPT",
            description = "Take the peer's figures from this script instead of bench/peers/fastest-peer.")
    private @Nullable Path peerScript;

    @Option(names = "--no-peer", description = "Time Hocket alone.")
    private boolean noPeer;

    @Option(names = "--percentiles", description = "Print Hocket's pingpong latency percentiles, up to 99.99.")
    private boolean percentiles;

    @Option(names = "--fresh", description = "Use new JVMs, instead of waiting for warm workers.")
    private boolean fresh;

    @Option(
            names = "--brief",
            description = "Only see that the cases work, with hardly any warm-up. Hocket's times then mean nothing.")
    private boolean brief;

    @Option(
            names = "--start",
            arity = "0..1",
            fallbackValue = "10000",
            paramLabel = "SPAWNS",
            description = "Time spawning, the run command and a job's first messages. Default: 10000 spawns.")
    private @Nullable Integer spawns;

    @Option(
            names = "--jmh",
            arity = "0..*",
            paramLabel = "JMH_ARG",
            parameterConsumer = RemainingArguments.class,
            description = "Run the JMH benchmarks of the hot paths. Everything after this goes to JMH.")
    private @Nullable List<String> jmhArguments;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    /// Creates the command with its defaults.
    public BenchCommand() {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (jmhArguments != null) return runJmh(jmhArguments);
        if (spawns != null) return timeStartUp(spawns);
        List<Trial> trials;
        try {
            trials = checkedTrials();
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
        List<String> rows = new ArrayList<>();
        int status = runRanks(trials, line -> {
            if (line.indexOf('\t') < 0) { // Not a row: a JVM logs to standard output.
                report(line);
                return;
            }
            rows.add(line);
            report("hocket: %s done (%d of %d)".formatted(trials.get(rows.size() - 1), rows.size(), trials.size()));
        });
        if (status != 0) return status;
        if (!percentiles) return compare(trials, rows);
        print(Latencies.table(rows));
        return 0;
    }

    private List<Trial> checkedTrials() {
        if (ranks < 1) throw new IllegalArgumentException("-n is " + ranks + ", but a job needs at least 1 rank");
        Memory.named(memory);
        if (peerScript != null) {
            if (noPeer || percentiles) {
                throw new IllegalArgumentException("--peer does not go with --no-peer or --percentiles");
            }
            if (!Files.isRegularFile(peerScript) || !Files.isExecutable(peerScript)) {
                throw new IllegalArgumentException("--peer " + peerScript + " is not an executable file");
            }
        }
        List<Trial> trials = Trial.parse(percentiles && cases.isEmpty() ? List.of("pingpong:8") : cases, ranks);
        for (Trial trial : trials) {
            if (percentiles && trial.kind() != Case.PINGPONG) {
                throw new IllegalArgumentException("--percentiles times pingpong only, not " + trial.kind());
            }
        }
        if (api == null) return trials;
        boolean namesWindowCase = !cases.isEmpty()
                && trials.stream().anyMatch(trial -> trial.kind().usesWindow());
        if (touch || percentiles || namesWindowCase || Memory.named(memory) == Memory.SHARED) {
            throw new IllegalArgumentException(
                    "--api does not go with --touch, --percentiles, --memory shared, put or fetchadd");
        }
        return trials.stream().filter(trial -> !trial.kind().usesWindow()).toList();
    }

    private int runRanks(List<Trial> trials, Consumer<String> reader) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("run", "-n", Integer.toString(ranks)));
        if (fresh || tcp) command.add("--fresh");
        if (tcp) command.addAll(List.of("-Dhocket.transport=udp", "-Dhocket.net.interface=lo"));
        if (api != null) command.addAll(List.of("--api", api, "-D" + BenchRank.IN_MPI_PROPERTY + "=true"));
        command.addAll(List.of("-cp", classPath(), BenchRank.class.getName()));
        command.addAll(BenchRank.arguments(memory, touch, percentiles, brief, trials));
        try (PrivateDaemon daemon = new PrivateDaemon(hocket())) {
            if (!fresh && !tcp && !brief) {
                report("hocket: warming workers");
                daemon.warm(ranks);
            }
            return daemon.call(command, reader);
        }
    }

    private int timeStartUp(int count) throws IOException, InterruptedException {
        if (count < 1 || !cases.isEmpty() || hasOptionOtherThan("--start", "--brief", "--peer", "--no-peer")) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--start takes a number of spawns from 1, and no case or option but --brief, --peer or --no-peer");
        }
        List<Timing> own;
        try (PrivateDaemon daemon = new PrivateDaemon(hocket())) {
            if (!brief) {
                report("hocket: warming workers");
                daemon.warm(StartUp.HELLO_RANKS);
            }
            own = new StartUp(daemon, count, this::report).measure();
        }
        List<Timing> peers = new ArrayList<>();
        int status = runPeers(List.of("1", "spawn"), peers);
        if (status == 0) status = runPeers(List.of(Integer.toString(StartUp.HELLO_RANKS), "hello"), peers);
        print(Timing.table(own, peers));
        return status;
    }

    private boolean hasOptionOtherThan(String... allowed) {
        return spec.commandLine().getParseResult().matchedOptions().stream()
                .anyMatch(option -> !List.of(allowed).contains(option.longestName()));
    }

    private int compare(List<Trial> trials, List<String> rows) throws IOException, InterruptedException {
        List<Timing> peers = new ArrayList<>();
        List<String> arguments = new ArrayList<>(touch ? List.of("--touch") : List.of());
        if (tcp) arguments.add("--tcp");
        arguments.add(Integer.toString(ranks));
        trials.forEach(trial -> arguments.add(trial.toString()));
        int status = runPeers(arguments, peers);
        print(Timing.table(
                rows.stream().flatMap(row -> Timing.parse(row).stream()).toList(), peers));
        return status;
    }

    private int runPeers(List<String> arguments, List<Timing> results) throws IOException, InterruptedException {
        if (noPeer) return 0;
        Path script =
                peerScript != null ? peerScript : hocket().toRealPath().resolveSibling("bench/peers/fastest-peer");
        List<String> command = new ArrayList<>(List.of(script.toAbsolutePath().toString()));
        command.addAll(arguments);
        int status = Subprocess.readLines(
                command, Map.of(), line -> Timing.parse(line).ifPresentOrElse(results::add, () -> report(line)));
        if (status != 0) report("%s failed with status %d; --no-peer times Hocket alone".formatted(script, status));
        return status;
    }

    private int runJmh(List<String> arguments) throws IOException, InterruptedException {
        if (!cases.isEmpty() || hasOptionOtherThan("--jmh")) {
            throw new ParameterException(spec.commandLine(), "--jmh takes no case or other option, only JMH's own");
        }
        List<String> command = new ArrayList<>(List.of(hocket().toString(), "java", "-cp", classPath()));
        command.add("org.openjdk.jmh.Main");
        command.addAll(arguments);
        return Subprocess.readLines(command, Map.of(), line -> print(line + "\n"));
    }

    private static Path hocket() {
        String command = System.getProperty("hocket.command");
        if (command == null) {
            throw new HocketException("the system property hocket.command is not set. Run this as `hocket bench`.");
        }
        return Path.of(command);
    }

    private static String classPath() {
        return System.getProperty("java.class.path");
    }

    private void print(String text) {
        PrintWriter out = spec.commandLine().getOut();
        out.print(text);
        out.flush();
    }

    private void report(String progress) {
        spec.commandLine().getErr().println(progress);
    }

    /// Takes the rest of the command line, also what looks like one of this command's options.
    static final class RemainingArguments implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> arguments, ArgSpec option, CommandSpec command) {
            option.setValue(List.copyOf(arguments.reversed()));
            arguments.clear();
        }
    }
}
