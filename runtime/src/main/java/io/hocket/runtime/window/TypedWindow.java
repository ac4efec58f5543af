package io.hocket.runtime.window;

import io.hocket.Op;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.Window;
import io.hocket.core.memory.Memory;
import java.util.Objects;

/// A [Window]: a [ByteWindow] whose elements have one type.
public final class TypedWindow implements Window {
    private final ByteWindow bytes;
    private final Span local;
    private final Type type;
    private final Runnable onClose;

    public TypedWindow(ByteWindow bytes, Span local, Runnable onClose) {
        this.bytes = bytes;
        this.local = local;
        this.type = local.type();
        this.onClose = onClose;
    }

    @Override
    public Span local() {
        return local;
    }

    @Override
    public long count(int rank) {
        return bytes.bytes(rank) / type.bytes();
    }

    @Override
    public void put(Span source, int rank, long index) {
        bytes.put(source, rank, place(source, index));
    }

    @Override
    public void get(Span target, int rank, long index) {
        bytes.await(startGet(target, rank, index), rank);
    }

    @Override
    public Request startGet(Span target, int rank, long index) {
        return bytes.startGet(target, rank, place(target, index));
    }

    @Override
    public void accumulate(Span operand, int rank, long index, Op op) {
        bytes.startUpdate(operand, Objects.requireNonNull(op), null, rank, place(operand, index));
    }

    @Override
    public void getAndAccumulate(Span operand, Span previous, int rank, long index, Op op) {
        long at = place(operand, index);
        bytes.await(bytes.startUpdate(operand, Objects.requireNonNull(op), Memory.writable(previous), rank, at), rank);
    }

    @Override
    public long getAndAdd(long delta, int rank, long index) {
        return bytes.getAndAdd(delta, rank, place(Type.LONG, index));
    }

    @Override
    public long compareAndExchange(long expected, long value, int rank, long index) {
        long[] previous = new long[1];
        bytes.compareAndExchange(
                Span.of(new long[] {expected}),
                Span.of(new long[] {value}),
                Span.of(previous),
                rank,
                place(Type.LONG, index));
        return previous[0];
    }

    private long place(Span span, long index) {
        return place(Memory.readable(span).type(), index);
    }

    private long place(Type used, long index) {
        if (used != type) throw bytes.error("it holds " + type + " elements, not " + used);
        if (index >>> 56 != 0) throw bytes.error("it has no index " + index);
        return index * type.bytes();
    }

    @Override
    public void flush(int rank) {
        bytes.flush(rank);
    }

    @Override
    public void flush() {
        bytes.flush();
    }

    @Override
    public void fence() {
        bytes.fence();
    }

    @Override
    public void lock(int rank) {
        bytes.lock(rank, true);
    }

    @Override
    public void lockShared(int rank) {
        bytes.lock(rank, false);
    }

    @Override
    public void unlock(int rank) {
        bytes.unlock(rank);
    }

    @Override
    public void close() {
        if (bytes.isClosed()) return;
        try {
            bytes.close();
        } finally {
            onClose.run();
        }
    }
}
