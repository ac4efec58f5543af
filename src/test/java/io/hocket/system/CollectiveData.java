package io.hocket.system;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.hocket.Comm;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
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
        for (int at = 0; at < expected.length; at++) store(at, UNTOUCHED);
    }

    Span span() {
        return span;
    }

    void set(long index, long value) {
        store(position(index), value);
        expect(index, value);
    }

    void expect(long index, long value) {
        expected[position(index)] = value;
    }

    /// Fails unless every element holds what was last set or expected, and all others are untouched.
    void verify(Object call) {
        for (int at = 0; at < expected.length; at++) {
            if (load(at) != expected[at]) {
                throw new AssertionError("%s: element %d of the memory of a %s span of %d is %d, not %d"
                        .formatted(call, at, kind, count, load(at), expected[at]));
            }
        }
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

    private void store(int at, long value) {
        if (booleans != null) {
            booleans[at] = value != 0;
            return;
        }
        switch (type) {
            case CHAR -> segment.setAtIndex(JAVA_CHAR, at, (char) value);
            case SHORT -> segment.setAtIndex(JAVA_SHORT, at, (short) value);
            case INT -> segment.setAtIndex(JAVA_INT, at, (int) value);
            case FLOAT -> segment.setAtIndex(JAVA_FLOAT, at, (float) value);
            case LONG -> segment.setAtIndex(JAVA_LONG, at, value);
            case DOUBLE -> segment.setAtIndex(JAVA_DOUBLE, at, (double) value);
            default -> segment.setAtIndex(JAVA_BYTE, at, (byte) value);
        }
    }

    private long load(int at) {
        if (booleans != null) return booleans[at] ? 1 : 0;
        return switch (type) {
            case CHAR -> segment.getAtIndex(JAVA_CHAR, at);
            case SHORT -> segment.getAtIndex(JAVA_SHORT, at);
            case INT -> segment.getAtIndex(JAVA_INT, at);
            case FLOAT -> (long) segment.getAtIndex(JAVA_FLOAT, at);
            case LONG -> segment.getAtIndex(JAVA_LONG, at);
            case DOUBLE -> (long) segment.getAtIndex(JAVA_DOUBLE, at);
            default -> segment.getAtIndex(JAVA_BYTE, at);
        };
    }
}
