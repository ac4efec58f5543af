package io.hocket.bench;

import io.hocket.HocketException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// Checks the options of `hocket bench`, has a [Comparison] made, and prints it.
@Command(name = "bench", description = "Time Hocket, beside a C MPI if one is installed.", sortOptions = false)
public final class BenchCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "CASE[:BYTES]",
            description =
                    "pingpong, stream, sendrecv, object, barrier, bcast, reduce, allreduce, reducescatter, scan,"
                            + " gather, scatter, allgather, alltoall, put, get or fetchadd. Default: the usual cases and sizes.")
    private List<String> cases = new ArrayList<>();

    @Option(names = "-n", split = ",", paramLabel = "RANKS", description = "The numbers of ranks. Default: 2.")
    private @Nullable List<Integer> ranks;

    @Option(
            names = "--memory",
            split = ",",
            defaultValue = "heap",
            paramLabel = "KIND",
            description = "Where Hocket's buffers lie: heap, native or shared; or else strided. Default: heap.")
    private List<String> memories = new ArrayList<>();

    @Option(
            names = "--api",
            split = ",",
            defaultValue = Series.OWN_API,
            paramLabel = "API",
            description = "hocket, or a dialect of package mpi: openmpi or mpj. Native memory is then direct buffers.")
    private List<String> apis = new ArrayList<>();

    @Option(
            names = "--sweep",
            paramLabel = "SIZES",
            description = "Time every case, or those named, at this many random sizes, up to 256 MiB in a buffer.")
    private @Nullable Integer sizesToSweep;

    @Option(names = "--seed", paramLabel = "SEED", description = "Repeat a sweep's sizes. Default: a new seed.")
    private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @Option(names = "--threads", paramLabel = "N", description = "Run each case on N threads of each rank at once.")
    private int threads = 1;

    @Option(names = "--mixed", description = "First use Hocket with many types, kinds of memory and calls.")
    private boolean mixed;

    @Option(
            names = "--passes",
            paramLabel = "N",
            description = "Time Hocket N times, and keep the best. Each peer still runs once.")
    private int passes = 1;

    @Option(names = "--chart", paramLabel = "FILE.svg", description = "Draw the ratios against the sizes.")
    private @Nullable Path chart;

    @Option(names = "--touch", description = "In each operation the sender writes and the receiver reads every byte.")
    private boolean touch;

    @Option(names = "--tcp", description = "Go through the network on loopback, with new JVMs, beside C MPI over TCP.")
    private boolean tcp;

    @Option(
            names = "--peer",
            paramLabel = "SCRIPT",
            description = "Take the peer's figures from this script, which is called like bench/peers/fastest-peer.")
    private @Nullable Path peerScript;

    @Option(names = "--no-peer", description = "Time Hocket alone.")
    private boolean noPeer;

    @Option(names = "--percentiles", description = "Time single pingpongs, and print percentiles up to 99.99.")
    private boolean percentiles;

    @Option(names = "--fresh", description = "Use new JVMs, instead of waiting for warm workers.")
    private boolean fresh;

    @Option(
            names = "--brief",
            description = "Only see that the cases work, with hardly any warm-up. Hocket's times then mean nothing.")
    private boolean brief;

    @Option(names = "--programs", description = "Time the heat and conjugate-gradient examples.")
    private boolean programs;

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
        Comparison comparison;
        try {
            comparison = new Comparison(hocket(), checkedPeerScript(), !fresh && !tcp && !brief, this::report);
            if (spawns != null) timeStartUp(comparison, spawns);
            else if (programs) timePrograms(comparison);
            else timeCases(comparison);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
        Results results = comparison.results;
        print(results.table());
        if (sizesToSweep != null && !results.pairs().isEmpty()) print("\n" + results.summary());
        if (chart != null && results.pairs().isEmpty()) report("hocket: no peer ran, so there is no chart");
        else if (chart != null) Files.writeString(chart, Chart.of(results.pairs()));
        return comparison.peerStatus();
    }

    private @Nullable Path checkedPeerScript() throws IOException {
        require(!noPeer || (peerScript == null && chart == null), "--no-peer does not go with --peer or --chart");
        if (peerScript == null) return noPeer ? null : home().resolve("bench/peers/fastest-peer");
        require(
                Files.isRegularFile(peerScript) && Files.isExecutable(peerScript),
                "--peer " + peerScript + " is not an executable file");
        return peerScript;
    }

    private void timeStartUp(Comparison comparison, int count) throws IOException, InterruptedException {
        require(
                count > 0 && hasOnly("--start", "--brief", "--peer", "--no-peer"),
                "--start takes a number of spawns from 1, and no case or option but --brief, --peer or --no-peer");
        comparison.timeStartUp(count);
    }

    private void timePrograms(Comparison comparison) throws IOException, InterruptedException {
        require(
                hasOnly("--programs", "-n", "--brief", "--peer", "--no-peer"),
                "--programs takes no case or option but -n, --brief, --peer or --no-peer");
        for (int size : checkedRanks()) comparison.timePrograms(new Programs(brief), home().resolve("examples"), size);
    }

    private void timeCases(Comparison comparison) throws IOException, InterruptedException {
        List<Series> series = checkedSeries();
        Map<Integer, List<Trial>> trials = new LinkedHashMap<>();
        for (int size : checkedRanks()) trials.put(size, checkedTrials(size, series));
        require(
                chart == null || Files.isWritable(chart.toAbsolutePath().resolveSibling("")),
                "--chart " + chart + " is not in a folder that can be written");
        if (sizesToSweep != null) report("hocket: --seed " + seed + " repeats these sizes");
        List<String> launch = new ArrayList<>();
        if (fresh || tcp) launch.add("--fresh");
        if (brief) launch.add("-XX:TieredStopAtLevel=1"); // It would end before the optimising compiler paid off.
        if (tcp) launch.addAll(List.of("-Dhocket.transport=udp", "-Dhocket.net.interface=lo"));
        for (var job : trials.entrySet()) {
            comparison.compare(series, job.getKey(), job.getValue(), launch, tcp ? List.of("--tcp") : List.of());
        }
    }

    private List<Integer> checkedRanks() {
        if (ranks == null) return List.of(2);
        for (int size : ranks) require(size > 0, "-n is " + size + ", but a job needs at least 1 rank");
        return ranks;
    }

    private List<Series> checkedSeries() {
        require(threads > 0 && passes > 0, "--threads and --passes count from 1");
        List<Series> series = new ArrayList<>();
        for (String api : apis) {
            for (String name : memories) {
                Memory memory = Memory.named(name);
                require(memory != Memory.STRIDED || memories.size() == 1, "strided goes with no other --memory");
                series.add(new Series(api, new Mode(memory, touch, percentiles, brief, mixed, threads, passes)));
            }
        }
        return series;
    }

    /// Leaves out what no series can time, unless it was asked for by name.
    private List<Trial> checkedTrials(int size, List<Series> series) {
        List<Trial> trials = sizesToSweep != null
                ? sweep(size, sizesToSweep, series.getFirst().mode().memory() == Memory.STRIDED)
                : Trial.parse(percentiles && cases.isEmpty() ? List.of("pingpong:8") : cases, size);
        Map<Boolean, List<Trial>> possible = trials.stream()
                .collect(Collectors.partitioningBy(trial ->
                        series.stream().anyMatch(each -> each.objectionTo(trial).isEmpty())));
        List<Trial> kept = possible.getOrDefault(true, List.of());
        for (Trial refused : possible.getOrDefault(false, List.of())) {
            require(
                    cases.isEmpty() && !kept.isEmpty(),
                    series.getFirst().objectionTo(refused).orElseThrow());
        }
        return kept;
    }

    /// More ranks would only watch the cases for a pair.
    private List<Trial> sweep(int size, int count, boolean ofDoubles) {
        require(count > 0 && count <= 1000, "--sweep takes 1 to 1000 sizes, not " + count);
        List<Case> kinds = cases.isEmpty()
                ? Stream.of(Case.values())
                        .filter(kind -> size == 2 || !kind.isForPair())
                        .toList()
                : cases.stream().map(Case::named).toList();
        List<Trial> trials = Sweep.of(kinds, count, size, ofDoubles, seed);
        return Trial.parse(trials.stream().map(Trial::toString).toList(), size);
    }

    private static void require(boolean right, String otherwise) {
        if (!right) throw new IllegalArgumentException(otherwise);
    }

    private boolean hasOnly(String... options) {
        return cases.isEmpty()
                && spec.commandLine().getParseResult().matchedOptions().stream()
                        .allMatch(option -> List.of(options).contains(option.longestName()));
    }

    private int runJmh(List<String> arguments) throws IOException, InterruptedException {
        if (!hasOnly("--jmh")) {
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

    private static Path home() throws IOException {
        return hocket().toRealPath().resolveSibling("");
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
