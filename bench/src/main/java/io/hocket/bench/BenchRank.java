package io.hocket.bench;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/// The program that `hocket bench` runs on each rank. Rank 0 prints one tab-separated row for each trial.
public final class BenchRank {
    /// The system property that has the ranks call package `mpi`.
    static final String IN_MPI_PROPERTY = "bench.mpi";

    private static final boolean IN_MPI = Boolean.getBoolean(IN_MPI_PROPERTY);
    private static final int TRAINING_BYTES = 65536;

    private BenchRank() {}

    static List<String> arguments(
            String memory, boolean touch, boolean percentiles, boolean brief, List<Trial> trials) {
        List<String> arguments = new ArrayList<>(
                List.of(memory, String.valueOf(touch), String.valueOf(percentiles), String.valueOf(brief)));
        trials.forEach(trial -> arguments.add(trial.toString()));
        return arguments;
    }

    /// Takes the kind of memory, whether to touch the data, whether to take percentiles, whether to be brief,
    /// and then the trials.
    public static void main(String[] args) throws Throwable {
        // MPJ Express's dialect puts three arguments in front.
        List<String> own = List.of(args).subList(IN_MPI && MpiCalls.HAS_OFFSETS ? 3 : 0, args.length);
        Memory memory = Memory.named(own.get(0));
        boolean touch = Boolean.parseBoolean(own.get(1));
        boolean percentiles = Boolean.parseBoolean(own.get(2));
        Hocket.Body body = world -> {
            Rounds rounds = new Rounds(world, Boolean.parseBoolean(own.get(3)));
            if (touch) compileTouchLoops(world, rounds, memory);
            for (Trial trial : Trial.parse(own.subList(4, own.size()), world.size())) {
                String row = measure(world, rounds, trial, memory, touch, percentiles);
                if (world.rank() == 0) System.out.println(row);
            }
        };
        if (IN_MPI) MpiCalls.run(body);
        else Hocket.run(body);
    }

    /// The JIT unrolls a loop by the lengths that it has seen. Were 8 bytes the first, all sizes would run scalar.
    private static void compileTouchLoops(Comm world, Rounds rounds, Memory memory) {
        for (Type type : List.of(Type.BYTE, Type.DOUBLE)) {
            Buffer buffer = memory.allocate(world, type, TRAINING_BYTES);
            rounds.warmUp(steps -> {
                for (long word = 0; word < steps; word++) {
                    buffer.fill(0, TRAINING_BYTES, word);
                    if (!buffer.holds(0, TRAINING_BYTES, word)) throw new IllegalStateException("a fill was lost");
                }
            });
            buffer.close();
        }
    }

    private static String measure(
            Comm world, Rounds rounds, Trial trial, Memory memory, boolean touch, boolean percentiles) {
        try (Fixture fixture = Fixture.allocate(world, trial, memory)) {
            Workload workload = trial.kind().workload(fixture);
            if (IN_MPI) workload.loop = new MpiLoops(workload, trial.kind());
            String row;
            if (percentiles) {
                row = new Latencies(workload, touch).measure(rounds, trial.bytes());
            } else {
                LongConsumer loop = touch ? workload::runTouching : workload.loop;
                rounds.warmUp(loop);
                row = Timing.row(trial, world.size(), rounds.medianNanosPerStep(loop) / trial.kind().operationsPerStep);
            }
            workload.check(); // Last, so that it is the compiled code that is checked.
            workload.close();
            return row;
        }
    }
}
