package io.hocket.bench.jmh;

import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.Span;
import io.hocket.jmh.Ranks;
import io.hocket.jmh.RanksBenchmark;
import io.hocket.jmh.Serves;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/// Two of the cases of `hocket bench`, for JMH's forks and profilers.
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class BetweenRanks extends RanksBenchmark {
    @Param({"8", "65536"})
    public int bytes;

    private Comm world;
    private Span outgoing;
    private Span incoming;
    private Span terms;
    private Span sums;

    @Setup
    public void allocate(Ranks ranks) {
        world = ranks.world();
        outgoing = Span.of(new byte[bytes]);
        incoming = Span.of(new byte[bytes]);
        terms = Span.of(new double[bytes / Double.BYTES]);
        sums = Span.of(new double[bytes / Double.BYTES]);
    }

    /// An operation is one way.
    @Benchmark
    @OperationsPerInvocation(2)
    public void pingPong() {
        world.send(outgoing, 1, 0);
        world.receive(incoming, 1, 0);
    }

    @Serves("pingPong")
    public void echo() {
        world.receive(incoming, 0, 0);
        world.send(incoming, 0, 0);
    }

    @Benchmark
    public void allReduce() {
        world.allReduce(terms, sums, Op.SUM);
    }
}
