package io.hocket.system;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Op;
import io.hocket.Span;
import io.hocket.collectives.algorithms.Algorithm;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Shape;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;

/// Times the algorithms side by side, for the table that chooses among them. It is run by hand, with a list of
/// collectives and a list of sizes in bytes; docs/algorithms.md has the command.
///
/// In each step the senders write all their input and the receivers read all their output. The algorithms take turns
/// in short rounds, so that a change in the machine's mood hits all alike.
final class CollectiveSurvey {
    private static final int ROUNDS = 9;
    private static final long ROUND_NANOS = 5_000_000;
    private static final long IDLE_COMPILER_MILLIS = 200;
    private static final List<Integer> WARM_UP_BYTES = List.of(1024, 32 * 1024);

    private final Comm world;
    private final Collective collective;
    private final double[] in;
    private final double[] out;
    private final Span inSpan;
    private final Span outSpan;
    private int turn;
    /// Keeps the JIT from dropping the reads.
    int checksum;

    private CollectiveSurvey(Comm world, Collective collective, int bytes) {
        this.world = world;
        this.collective = collective;
        boolean both = collective == Collective.ALL_TO_ALL;
        int count = bytes / Double.BYTES;
        in = new double[both || collective.name().endsWith("SCATTER") ? count * world.size() : count];
        out = new double[both || collective.name().endsWith("GATHER") ? count * world.size() : count];
        inSpan = Span.of(in);
        outSpan = Span.of(out);
    }

    static void main(String[] args) {
        Hocket.run(world -> {
            Map<String, Comm> comms = new LinkedHashMap<>();
            List<String> labels = new ArrayList<>(List.of("auto", "board"));
            for (Algorithm algorithm : Algorithm.values()) labels.add(algorithm.label());
            for (String label : labels) {
                System.setProperty("hocket.collectives.algorithm", label);
                comms.put(label, world.duplicate());
            }
            List<Collective> collectives = Arrays.stream(args[0].split(","))
                    .map(name -> Collective.valueOf(name.toUpperCase(Locale.ROOT)))
                    .toList();
            warmUp(world, collectives, comms);
            for (Collective collective : collectives) {
                for (String bytes : List.of(args[1].split(","))) {
                    String row = new CollectiveSurvey(world, collective, Integer.parseInt(bytes)).compare(comms);
                    if (world.rank() == 0) System.out.printf("%-14s %8s%s%n", collective, bytes, row);
                }
            }
        });
    }

    /// Goes on until the ranks' compilers are all but idle, which takes long when ranks outnumber cores.
    private static void warmUp(Comm world, List<Collective> collectives, Map<String, Comm> comms) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long busyMillis;
        do {
            long before = compiler.getTotalCompilationTime();
            for (Collective collective : collectives) {
                for (int bytes : WARM_UP_BYTES) new CollectiveSurvey(world, collective, bytes).compare(comms);
            }
            busyMillis = world.allReduce(compiler.getTotalCompilationTime() - before, Op.MAX);
        } while (busyMillis > IDLE_COMPILER_MILLIS);
    }

    /// Returns each algorithm's median, in microseconds.
    private String compare(Map<String, Comm> comms) {
        Map<String, List<Double>> times = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            forEachThatApplies(
                    comms,
                    (label, comm) ->
                            times.computeIfAbsent(label, _ -> new ArrayList<>()).add(nanosPerStep(comm) / 1000));
        }
        StringBuilder row = new StringBuilder();
        times.forEach((label, all) -> row.append(
                "  %s %.1f".formatted(label, all.stream().sorted().toList().get(ROUNDS / 2))));
        return row.toString();
    }

    private void forEachThatApplies(Map<String, Comm> comms, BiConsumer<String, Comm> action) {
        Shape shape = new Shape(collective, 0, world.size(), 0, 1, Double.BYTES, false, null, null, false, true);
        comms.forEach((label, comm) -> {
            if (Arrays.stream(Algorithm.values()).allMatch(a -> !a.label().equals(label) || a.supports(shape))) {
                action.accept(label, comm);
            }
        });
    }

    private double nanosPerStep(Comm comm) {
        long nanos = 0;
        long steps = 0;
        step(comm);
        for (int batch = 2; nanos < ROUND_NANOS; batch += batch / 2) {
            world.barrier();
            long start = System.nanoTime();
            for (int i = 0; i < batch; i++) step(comm);
            nanos += world.allReduce(System.nanoTime() - start, Op.MAX);
            steps += batch;
        }
        return (double) nanos / (double) steps;
    }

    private void step(Comm comm) {
        int root = turn++ % comm.size();
        boolean atRoot = comm.rank() == root;
        if (atRoot || (collective != Collective.BROADCAST && collective != Collective.SCATTER)) Arrays.fill(in, turn);
        switch (collective) {
            case BARRIER -> comm.barrier();
            case BROADCAST -> comm.broadcast(atRoot ? inSpan : outSpan, root);
            case REDUCE -> comm.reduce(inSpan, outSpan, Op.SUM, root);
            case ALL_REDUCE -> comm.allReduce(inSpan, outSpan, Op.SUM);
            case GATHER -> comm.gather(inSpan, outSpan, root);
            case SCATTER -> comm.scatter(inSpan, outSpan, root);
            case ALL_GATHER -> comm.allGather(inSpan, outSpan);
            case ALL_TO_ALL -> comm.allToAll(inSpan, outSpan);
            case REDUCE_SCATTER -> comm.reduceScatter(inSpan, outSpan, Op.SUM);
            case SCAN -> comm.scan(inSpan, outSpan, Op.SUM);
            case EXCLUSIVE_SCAN -> comm.exclusiveScan(inSpan, outSpan, Op.SUM);
        }
        boolean onlyRoot = collective == Collective.REDUCE || collective == Collective.GATHER;
        if (collective == Collective.BROADCAST ? !atRoot : atRoot || !onlyRoot) read(out);
    }

    /// Reads one element of every cache line.
    private void read(double[] values) {
        long bits = 0;
        for (int i = 0; i < values.length; i += 8) bits ^= Double.doubleToRawLongBits(values[i]);
        checksum += Long.hashCode(bits);
    }
}
