package io.hocket.system;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hocket.Comm;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.LongStream;

/// A span of any kind and type, whose elements are whole numbers, with what it and the memory around it should hold.
final class CollectiveData implements AutoCloseable {
    enum Kind {
        HEAP,
        NATIVE,
        CONFINED,
        SHARED,
        STRIDED,
        INDEXED
    }

    private static final int MARGIN = 3;
    private static final long UNTOUCHED = 1;

    private final Kind kind;
    private final Type type;
    private final int count;
    private final long[] expected;
    private final Span span;
    private MemorySegment segment;
    private boolean[] booleans;
    private Runnable release = () -> {};

    CollectiveData(Comm comm, Kind kind, Type type, int count) {
        this.kind = kind;
        this.type = type;
        this.count = count;
        expected = new long[2 * MARGIN + (kind == Kind.STRIDED ? 2 * count : count)];
        Span whole = allocate(comm, expected.length);
        span = switch (kind) {
            case STRIDED -> whole.strided(MARGIN, count, 2);
            case INDEXED ->
                whole.indexed(LongStream.range(0, count).map(this::position).toArray());
            default -> whole.slice(MARGIN, count);
        };
        Arrays.fill(expected, UNTOUCHED);
    }

    Span span() {
        return span;
    }

    void expect(long index, long value) {
        expected[position(index)] = value;
    }

    /// Makes the memory hold what is expected of it so far.
    void store() {
        if (booleans == null) segment.copyFrom(expectedContent());
        else for (int at = 0; at < booleans.length; at++) booleans[at] = expected[at] != 0;
    }

    /// Fails unless every element holds what was last expected, and all others are untouched.
    void verify(Object call) {
        long offset = content().mismatch(expectedContent());
        if (offset < 0) return;
        int at = (int) (offset / type.bytes());
        byte[] found = content().asSlice((long) at * type.bytes(), type.bytes()).toArray(JAVA_BYTE);
        throw new AssertionError("%s: element %d of the memory of a %s span of %d is not %d, but has the bytes %s"
                .formatted(call, at, kind, count, expected[at], Arrays.toString(found)));
    }

    @Override
    public void close() {
        release.run();
    }

    /// Wraps a number as an element of this type does.
    static long narrow(Type type, long value) {
        return switch (type) {
            case BOOLEAN -> value & 1;
            case BYTE -> (byte) value;
            case CHAR -> (char) value;
            case SHORT -> (short) value;
            case INT -> (int) value;
            default -> value;
        };
    }

    private int position(long index) {
        return MARGIN + (int) (kind == Kind.STRIDED ? 2 * index : kind == Kind.INDEXED ? count - 1 - index : index);
    }

    private Span allocate(Comm comm, int length) {
        return switch (kind) {
            case SHARED -> {
                SharedSpan shared = comm.allocate(type, length);
                release = shared::close;
                segment = shared.memory();
                yield shared;
            }
            case NATIVE, CONFINED -> {
                Arena arena = kind == Kind.NATIVE ? Arena.ofShared() : Arena.ofConfined();
                release = arena::close;
                segment = arena.allocate((long) length * type.bytes(), type.bytes());
                yield Span.of(segment, type);
            }
            default -> allocateArray(length);
        };
    }

    private Span allocateArray(int length) {
        if (type == Type.BOOLEAN) {
            booleans = new boolean[length];
            return Span.of(booleans);
        }
        Span array = switch (type) {
            case BYTE -> Span.of(new byte[length]);
            case CHAR -> Span.of(new char[length]);
            case SHORT -> Span.of(new short[length]);
            case INT -> Span.of(new int[length]);
            case FLOAT -> Span.of(new float[length]);
            case LONG -> Span.of(new long[length]);
            default -> Span.of(new double[length]);
        };
        segment = array.segment().orElseThrow();
        return array;
    }

    private MemorySegment content() {
        if (booleans == null) return segment;
        byte[] bytes = new byte[booleans.length];
        for (int at = 0; at < bytes.length; at++) bytes[at] = (byte) (booleans[at] ? 1 : 0);
        return MemorySegment.ofArray(bytes);
    }

    /// Goes through an array, because a segment's elements are slow to reach without the optimising compiler.
    private MemorySegment expectedContent() {
        byte[] bytes = new byte[expected.length * type.bytes()];
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        for (long value : expected) {
            switch (type) {
                case CHAR, SHORT -> buffer.putShort((short) value);
                case INT -> buffer.putInt((int) value);
                case FLOAT -> buffer.putFloat((float) value);
                case LONG -> buffer.putLong(value);
                case DOUBLE -> buffer.putDouble((double) value);
                default -> buffer.put((byte) value);
            }
        }
        return MemorySegment.ofArray(bytes);
    }
}
