package io.hocket.bench.jmh;

import io.hocket.Comm;
import io.hocket.Request;
import io.hocket.Span;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/// A message that is matched while many receives and many unexpected messages with other tags are pending.
public class Matching extends OneRank {
    @Param({"0", "100", "10000"})
    public int pending;

    private final Span outgoing = Span.of(new long[1]);
    private final Span incoming = Span.of(new long[1]);
    private final List<Request> receives = new ArrayList<>();

    @Setup
    public void fillQueues() {
        for (int i = 1; i <= pending; i++) {
            receives.add(world.startReceive(Span.of(new long[1]), 0, i));
            world.send(outgoing, 0, pending + i);
        }
    }

    @TearDown
    @Override
    public void leave() {
        receives.forEach(Request::cancel);
        super.leave();
    }

    @Benchmark
    public long unexpected() {
        world.send(outgoing, 0, 0);
        return world.receive(incoming, 0, 0).count();
    }

    @Benchmark
    public long unexpectedFromAnySource() {
        world.send(outgoing, 0, 0);
        return world.receive(incoming, Comm.ANY_SOURCE, 0).count();
    }

    @Benchmark
    public long expected() {
        Request receive = world.startReceive(incoming, 0, 0);
        world.send(outgoing, 0, 0);
        return receive.await().count();
    }
}
