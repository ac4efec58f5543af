package example;

import io.hocket.Comm;
import io.hocket.jmh.Ranks;
import io.hocket.jmh.RanksBenchmark;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/// Must give no score, and say why.
@Fork(1)
public class BrokenPeer extends RanksBenchmark {
    @Param({"setUp", "tearDown"})
    public String broken;

    private Comm world;

    @Setup
    public void setUp(Ranks all) {
        world = all.world();
        failIn("setUp");
    }

    @TearDown
    public void tearDown() {
        failIn("tearDown");
    }

    private void failIn(String method) {
        if (world.rank() == 1 && method.equals(broken)) throw new IllegalStateException(method);
    }

    @Benchmark
    public void barrier() {
        world.barrier();
    }
}
