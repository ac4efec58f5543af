package io.hocket.bench.jmh;

import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Status;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/// One message from a rank to itself, by each way of sending it.
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class SelfMessages extends OneRank {
    /// The kinds of span.
    public enum Kind {
        ARRAY,
        DIRECT_BUFFER,
        SEGMENT,
        SHARED,
        STRIDED
    }

    @Param({"8", "1024", "65536"})
    public int bytes;

    @Param
    public Kind kind;

    private Span outgoing;
    private Span incoming;

    @Setup
    public void allocate() {
        outgoing = newSpan();
        incoming = newSpan();
    }

    private Span newSpan() {
        return switch (kind) {
            case ARRAY -> Span.of(new byte[bytes]);
            case DIRECT_BUFFER -> Span.of(ByteBuffer.allocateDirect(bytes));
            case SEGMENT -> Span.of(Arena.ofAuto().allocate(bytes), Type.BYTE);
            case SHARED -> world.allocate(Type.BYTE, bytes);
            case STRIDED -> Span.of(new double[bytes / 4]).strided(0, bytes / 8, 2);
        };
    }

    @Benchmark
    public long sendThenReceive() {
        world.send(outgoing, 0, 0);
        return world.receive(incoming, 0, 0).count();
    }

    @Benchmark
    public long sendReceive() {
        return world.sendReceive(outgoing, 0, 0, incoming, 0, 0).count();
    }

    @Benchmark
    public Status started() {
        Request receive = world.startReceive(incoming, 0, 0);
        world.startSend(outgoing, 0, 0).await();
        return receive.await();
    }
}
