package example;

import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.Span;
import io.hocket.jmh.Ranks;
import io.hocket.jmh.RanksBenchmark;
import io.hocket.jmh.Serves;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

@Fork(1)
public class Benchmarks extends RanksBenchmark {
    @Param("3")
    public int ranks;

    @Param("16")
    public int count;

    private Comm world;
    private Span data;

    @Setup
    public void allocate(Ranks all) {
        world = all.world();
        data = Span.of(new long[count]);
    }

    @TearDown
    public void sayGoodbye() {
        System.out.println("rank " + world.rank() + " of " + world.size() + " had " + count + " elements");
    }

    @Benchmark
    public long inStep() {
        long sum = world.allReduce(1, Op.SUM);
        if (sum != ranks) throw new IllegalStateException("the sum is " + sum);
        return sum;
    }

    @Benchmark
    public void served() {
        world.send(data, 1, 0);
        world.receive(data, 1, 0);
    }

    /// Rank 2 gets nothing, and waits until the trial is over.
    @Serves("served")
    public void echo() {
        world.receive(data, 0, 0);
        world.send(data, 0, 0);
    }
}
