package io.hocket;

import io.hocket.core.memory.Spans;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.Optional;

/// Typed elements in memory: what every call sends from and receives into. A span is a view, not a copy. It is
/// immutable, so make it once and use it often. Only Hocket implements this interface.
public interface Span {
    /// Views an array.
    static Span of(byte[] array) {
        return Spans.ofArray(array, array.length, Type.BYTE);
    }

    /// Views an array.
    static Span of(boolean[] array) {
        return Spans.ofArray(array, array.length, Type.BOOLEAN);
    }

    /// Views an array.
    static Span of(char[] array) {
        return Spans.ofArray(array, array.length, Type.CHAR);
    }

    /// Views an array.
    static Span of(short[] array) {
        return Spans.ofArray(array, array.length, Type.SHORT);
    }

    /// Views an array.
    static Span of(int[] array) {
        return Spans.ofArray(array, array.length, Type.INT);
    }

    /// Views an array.
    static Span of(float[] array) {
        return Spans.ofArray(array, array.length, Type.FLOAT);
    }

    /// Views an array.
    static Span of(long[] array) {
        return Spans.ofArray(array, array.length, Type.LONG);
    }

    /// Views an array.
    static Span of(double[] array) {
        return Spans.ofArray(array, array.length, Type.DOUBLE);
    }

    /// Views a buffer's elements from its position to its limit, as they stand now. Hocket never moves either.
    ///
    /// @throws HocketException if the elements are wider than a byte and not in the machine's byte order
    static Span of(Buffer buffer) {
        return Spans.ofBuffer(buffer);
    }

    /// Views a segment as elements of `type`, in the machine's byte order.
    ///
    /// @throws HocketException if the segment is not a whole number of elements
    static Span of(MemorySegment segment, Type type) {
        return Spans.ofSegment(segment, type);
    }

    /// Returns the type of the elements.
    Type type();

    /// Returns the number of elements.
    long count();

    /// Views `count` of the elements, starting at index `from`.
    Span slice(long from, long count);

    /// Views `count` elements that lie `stride` apart, starting at index `from`: a column of a matrix, say.
    default Span strided(long from, long count, long stride) {
        return strided(from, count, 1, stride);
    }

    /// Views `blocks` runs of `blockLength` elements, whose starts lie `stride` apart from index `from` on: a face
    /// of a grid, say. Runs must not overlap.
    Span strided(long from, long blocks, long blockLength, long stride);

    /// Views the elements at `indices`, in that order. A view that repeats an index can be read but not written.
    Span indexed(long... indices);

    /// Returns the memory as a segment. There is none for a `boolean[]`, or for a view with gaps.
    Optional<MemorySegment> segment();
}
