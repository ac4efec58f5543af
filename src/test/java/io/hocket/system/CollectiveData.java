package io.hocket.system;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hocket.Comm;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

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
            case INDEXED -> {
                long[] backwards = new long[count];
                for (int i = 0; i < count; i++) backwards[i] = MARGIN + count - 1L - i;
                yield whole.indexed(backwards);
            }
            default -> whole.slice(MARGIN, count);
        };
        Arrays.fill(expected, UNTOUCHED);
    }

    Span span() {
        return span;
    }

    /// Expects `values` of the span's elements from `first` on.
    void expect(long first, long[] values) {
        if (values.length == 0) return;
        int step = position(1) - position(0);
        int at = position(first);
        if (step == 1) System.arraycopy(values, 0, expected, at, values.length);
        else for (int i = 0; i < values.length; i++, at += step) expected[at] = values[i];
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
        int length = expected.length;
        return switch (type) {
            case LONG -> MemorySegment.ofArray(expected);
            case CHAR, SHORT -> {
                short[] elements = new short[length];
                for (int at = 0; at < length; at++) elements[at] = (short) expected[at];
                yield MemorySegment.ofArray(elements);
            }
            case INT, FLOAT -> {
                int[] elements = new int[length];
                for (int at = 0; at < length; at++)
                    elements[at] =
                            type == Type.INT ? (int) expected[at] : Float.floatToRawIntBits((float) expected[at]);
                yield MemorySegment.ofArray(elements);
            }
            case DOUBLE -> {
                double[] elements = new double[length];
                for (int at = 0; at < length; at++) elements[at] = (double) expected[at];
                yield MemorySegment.ofArray(elements);
            }
            default -> {
                byte[] elements = new byte[length];
                for (int at = 0; at < length; at++) elements[at] = (byte) expected[at];
                yield MemorySegment.ofArray(elements);
            }
        };
    }
}
