package io.hocket.core.memory;

import io.hocket.HocketException;
import io.hocket.SharedSpan;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Makes spans.
public final class Spans {
    private Spans() {}

    public static Memory ofArray(Object array, int length, Type type) {
        return new ArrayMemory(array, 0, length, type);
    }

    /// The caller has checked the range, and that the array's elements are of that type or size.
    public static Memory ofArray(Object array, int first, int length, Type type) {
        return new ArrayMemory(array, first, length, type);
    }

    /// Views `count` elements in `runs`, which start from byte `originBytes` of `parent` and must lie within it.
    public static Memory ofRuns(Memory parent, Runs runs, long originBytes, long count) {
        return new RunsMemory(parent, runs, originBytes, 0, count);
    }

    /// Views a segment that may end within an element, as the parent of [#ofRuns] may.
    public static Memory ofSegmentAsItIs(MemorySegment segment, Type type) {
        return new SegmentMemory(segment, type, null);
    }

    /// Returns new zeroed elements on the heap. They have a segment, and can be copied to and from any type.
    public static Memory scratch(Type type, long count) {
        long bytes = count * type.bytes();
        long[] words = new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))];
        return new SegmentMemory(MemorySegment.ofArray(words).asSlice(0, bytes), type, null);
    }

    /// Returns a [#scratch] copy.
    public static Memory copyOf(Memory source) {
        Memory copy = scratch(source.type, source.count);
        Memory.copy(source, 0, copy, 0, source.bytes);
        return copy;
    }

    public static Memory ofBuffer(Buffer buffer) {
        return switch (buffer) {
            case ByteBuffer b -> ofBuffer(b, Type.BYTE, ByteOrder.nativeOrder());
            case CharBuffer b -> ofBuffer(b, Type.CHAR, b.order());
            case ShortBuffer b -> ofBuffer(b, Type.SHORT, b.order());
            case IntBuffer b -> ofBuffer(b, Type.INT, b.order());
            case FloatBuffer b -> ofBuffer(b, Type.FLOAT, b.order());
            case LongBuffer b -> ofBuffer(b, Type.LONG, b.order());
            case DoubleBuffer b -> ofBuffer(b, Type.DOUBLE, b.order());
        };
    }

    private static Memory ofBuffer(Buffer buffer, Type type, @Nullable ByteOrder order) {
        if (!ByteOrder.nativeOrder().equals(order)) {
            throw new HocketException(("the %s buffer's byte order is %s, but this machine's is %s. Call"
                            + " order(ByteOrder.nativeOrder()) on the ByteBuffer before making a view of it")
                    .formatted(type, order, ByteOrder.nativeOrder()));
        }
        if (buffer.hasArray()) {
            return new ArrayMemory(buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining(), type);
        }
        try {
            return new SegmentMemory(MemorySegment.ofBuffer(buffer), type, null);
        } catch (IllegalArgumentException e) {
            throw new HocketException("a buffer that wraps text has no memory to view. Use its toCharArray()", e);
        }
    }

    public static Memory ofSegment(MemorySegment segment, Type type) {
        checkElementType(type);
        if (segment.byteSize() % type.bytes() != 0) {
            throw new HocketException("a segment of %d bytes is not a whole number of %s elements of %d bytes"
                    .formatted(segment.byteSize(), type, type.bytes()));
        }
        return new SegmentMemory(segment, type, null);
    }

    /// Returns a span that owns `block`, and reports its closing.
    public static SharedSpan ofShared(SharedBlock block, Type type, long count, Consumer<SharedSpan> onClose) {
        return new SharedMemory(block, type, count, Arena.ofShared(), onClose);
    }

    public static void checkElementType(Type type) {
        if (type == Type.OBJECT) throw new HocketException("a span cannot have the type OBJECT. Use sendObject");
    }
}
