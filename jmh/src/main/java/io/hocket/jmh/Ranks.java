package io.hocket.jmh;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.HocketException;
import io.hocket.Intercomm;
import io.hocket.Job;
import io.hocket.Launch;
import io.hocket.Span;
import io.hocket.spawnd.client.InheritedOptions;
import io.hocket.spawnd.client.JobSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/// A JMH state that starts peer ranks for a trial, and ends them with it. The JVM that JMH times is rank 0.
///
/// ```java
/// public class Meeting extends RanksBenchmark {
///     @Benchmark
///     public void barrier(Ranks ranks) {
///         ranks.world().barrier();
///     }
/// }
/// ```
///
/// Each peer makes the benchmark's states, with the same `@Param` values, and runs their `@Setup` methods. It then
/// calls the benchmark's method over and over, or else the method that [Serves] it. There are two ranks, unless the
/// benchmark has a `@Param` named `ranks`.
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls start.
public class Ranks {
    /// The tag of the one message between the harness and a peer, which ends the trial.
    static final int STOP = 0;

    private Comm world;
    private PeerFailures failures;
    private @Nullable Job job;
    private @Nullable Intercomm peers;

    /// For JMH.
    public Ranks() {}

    Ranks(Comm world) {
        this.world = world;
    }

    /// Returns the communicator of all ranks.
    public Comm world() {
        return world;
    }

    /// For JMH.
    @Setup(Level.Trial)
    public void start(BenchmarkParams trial) throws IOException {
        int size = sizeOf(trial);
        failures = new PeerFailures();
        Job joined = Hocket.join();
        try {
            if (size > 1) peers = joined.world().spawn(launchFor(trial).ranks(size - 1));
            world = peers != null ? peers.merge() : joined.world();
            job = joined;
        } catch (RuntimeException e) {
            joined.close();
            throw e;
        }
    }

    private static int sizeOf(BenchmarkParams trial) {
        if (trial.getThreads() > 1) {
            throw new HocketException(
                    "a benchmark with ranks has one thread, as its peers do, not " + trial.getThreads());
        }
        String size = Objects.requireNonNullElse(trial.getParam("ranks"), "2").strip();
        if (!size.matches("[1-9]\\d{0,3}") || Integer.parseInt(size) > JobSpec.MAX_RANKS) {
            throw new HocketException(
                    "the parameter ranks is \"%s\", but must be from 1 to %d".formatted(size, JobSpec.MAX_RANKS));
        }
        return Integer.parseInt(size);
    }

    private Launch launchFor(BenchmarkParams trial) {
        List<String> arguments = new ArrayList<>(List.of(failures.file.toString(), trial.getBenchmark()));
        for (String key : trial.getParamsKeys()) arguments.add(key + "=" + trial.getParam(key));
        // Peers do not get JMH's file of compiler commands, without which such blackholes would consume nothing.
        String[] options = InheritedOptions.ofThisJvm().stream()
                .filter(option -> !option.startsWith("-DcompilerBlackholesEnabled"))
                .toArray(String[]::new);
        return Launch.of(PeerMain.class).args(arguments.toArray(String[]::new)).jvmOptions(options);
    }

    /// For JMH. Leaving the job releases the peers from the call that waits for this rank.
    @TearDown(Level.Trial)
    public void stop() {
        try (Job leaving = job) {
            for (int peer = 0; peers != null && peer < peers.remoteSize(); peer++)
                peers.send(Span.of(new byte[0]), peer, STOP);
        } finally {
            job = null;
            peers = null;
        }
        failures.check();
    }
}
