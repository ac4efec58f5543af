package io.hocket.bench;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/// The program that `hocket bench` runs on each rank. Rank 0 prints one line of [Timing]s for each trial.
public final class BenchRank {
    /// The system property that has the ranks call package `mpi`.
    static final String IN_MPI_PROPERTY = "bench.mpi";

    private static final boolean IN_MPI = Boolean.getBoolean(IN_MPI_PROPERTY);
    private static final int TRAINING_BYTES = 65536;

    private final Comm world;
    private final Mode mode;
    private final Rounds rounds;

    private BenchRank(Comm world, Mode mode) {
        this.world = world;
        this.mode = mode;
        this.rounds = new Rounds(world, mode.brief());
    }

    /// Takes a [Mode], and then the trials.
    public static void main(String[] args) throws Throwable {
        // MPJ Express's dialect puts three arguments in front.
        List<String> own = List.of(args).subList(IN_MPI && MpiCalls.HAS_OFFSETS ? 3 : 0, args.length);
        Hocket.Body body = world -> new BenchRank(world, Mode.parse(own.getFirst()))
                .run(Trial.parse(own.subList(1, own.size()), world.size()));
        if (IN_MPI) MpiCalls.run(body);
        else Hocket.run(body);
    }

    private void run(List<Trial> trials) {
        if (mode.touch()) compileTouchLoops();
        if (mode.mixed()) MixedUse.run(world, rounds);
        for (int pass = 0; pass < mode.passes(); pass++) {
            for (Trial trial : trials) {
                List<Timing> timings = measure(trial, pass == 0);
                if (world.rank() == 0) timings.forEach(timing -> System.out.println(timing.row()));
            }
        }
    }

    /// The JIT unrolls a loop by the lengths that it has seen. Were 8 bytes the first, all sizes would run scalar.
    private void compileTouchLoops() {
        for (Type type : List.of(Type.BYTE, Type.DOUBLE)) {
            Buffer buffer = mode.memory().allocate(world, type, TRAINING_BYTES);
            rounds.warmUp(steps -> {
                for (long word = 0; word < steps; word++) {
                    buffer.fill(0, TRAINING_BYTES, word);
                    if (!buffer.holds(0, TRAINING_BYTES, word)) throw new IllegalStateException("a fill was lost");
                }
            });
            buffer.close();
        }
    }

    private List<Timing> measure(Trial trial, boolean cold) {
        List<Workload> workloads = new ArrayList<>();
        for (int thread = 0; thread < mode.threads(); thread++) {
            Comm comm = thread == 0 ? world : world.duplicate();
            Workload workload = trial.kind().workload(Fixture.allocate(comm, trial, mode.memory()));
            if (IN_MPI) workload.loop = new MpiLoops(workload, trial.kind());
            workloads.add(workload);
        }
        List<Timing> timings;
        if (mode.percentiles()) {
            timings = new Latencies(workloads.getFirst(), mode.touch()).measure(rounds);
        } else {
            LongConsumer loop =
                    workloads.size() == 1 ? loopOf(workloads.getFirst()) : steps -> runAll(workloads, steps);
            if (cold) rounds.warmUp(loop);
            double nanos = rounds.medianNanosPerStep(loop) / trial.kind().operationsPerStep();
            timings = List.of(Timing.of(trial.kind().toString(), trial.bytes(), world.size(), nanos));
        }
        for (Workload workload : workloads) {
            workload.check(); // Last, so that it is the compiled code that is checked.
            workload.close();
            if (!workload.world.equals(world)) workload.world.close();
        }
        return timings;
    }

    private LongConsumer loopOf(Workload workload) {
        return mode.touch() ? workload::runTouching : workload.loop;
    }

    private void runAll(List<Workload> workloads, long steps) {
        CompletableFuture.allOf(workloads.stream()
                        .map(workload -> CompletableFuture.runAsync(
                                () -> loopOf(workload).accept(steps), Thread.ofPlatform()::start))
                        .toArray(CompletableFuture[]::new))
                .join();
    }
}
