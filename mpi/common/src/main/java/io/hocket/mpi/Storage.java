package io.hocket.mpi;

import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import io.hocket.shaded.agrona.UnsafeApi;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/// The bytes of a program's array or NIO buffer. A buffer's position and limit are ignored, as Open MPI ignores them.
///
/// @param holder an array or a segment
/// @param origin where the buffer's first byte is in the holder
/// @param capacity the bytes from there to the buffer's end
public record Storage(Object holder, long origin, long capacity) {
    /// @param backwards whether the bytes in front of a sliced buffer are wanted too
    static Storage of(Object buffer, boolean backwards) {
        if (!(buffer instanceof Buffer nio)) {
            return new Storage(buffer, 0, (long) elementType(buffer).bytes() * Array.getLength(buffer));
        }
        long elementBytes = elementType(nio).bytes();
        if (nio.hasArray()) {
            return new Storage(nio.array(), nio.arrayOffset() * elementBytes, nio.capacity() * elementBytes);
        }
        MemorySegment own = segmentOf(nio);
        MemorySegment whole = backwards && nio.isDirect() ? segmentOf(sourceOf(nio)) : own;
        if (nio.isReadOnly()) whole = whole.asReadOnly();
        return new Storage(whole, own.address() - whole.address(), own.byteSize());
    }

    private static MemorySegment segmentOf(Buffer buffer) {
        try {
            return MemorySegment.ofBuffer(buffer.duplicate().clear());
        } catch (IllegalArgumentException e) {
            throw ErrorClass.BUFFER.error("a buffer that wraps text has no memory to view", e);
        }
    }

    /// Returns the buffer that a direct one was cut from, which the JDK keeps but does not reveal.
    private static Buffer sourceOf(Buffer slice) {
        for (Class<?> type = slice.getClass(); type != null; type = type.getSuperclass()) {
            for (var field : type.getDeclaredFields()) {
                if (field.getName().equals("att")
                        && UnsafeApi.getReference(slice, UnsafeApi.objectFieldOffset(field)) instanceof Buffer source) {
                    return source;
                }
            }
        }
        return slice;
    }

    /// Returns the type of the elements of an array or a buffer.
    public static Type elementType(Object buffer) {
        if (buffer instanceof byte[] || buffer instanceof ByteBuffer) return Type.BYTE;
        if (buffer instanceof int[] || buffer instanceof IntBuffer) return Type.INT;
        if (buffer instanceof double[] || buffer instanceof DoubleBuffer) return Type.DOUBLE;
        if (buffer instanceof long[] || buffer instanceof LongBuffer) return Type.LONG;
        if (buffer instanceof float[] || buffer instanceof FloatBuffer) return Type.FLOAT;
        if (buffer instanceof char[] || buffer instanceof CharBuffer) return Type.CHAR;
        if (buffer instanceof short[] || buffer instanceof ShortBuffer) return Type.SHORT;
        if (buffer instanceof boolean[]) return Type.BOOLEAN;
        throw ErrorClass.BUFFER.error(
                "the buffer is a %s, but the datatype needs a one-dimensional primitive array or a NIO buffer"
                        .formatted(buffer.getClass().getTypeName()));
    }

    public static Object newArray(Type type, int length) {
        return Array.newInstance(arrayClassOf(type).componentType(), length);
    }

    static Class<?> arrayClassOf(Type type) {
        return switch (type) {
            case BYTE, OBJECT -> byte[].class;
            case BOOLEAN -> boolean[].class;
            case CHAR -> char[].class;
            case SHORT -> short[].class;
            case INT -> int[].class;
            case FLOAT -> float[].class;
            case LONG -> long[].class;
            case DOUBLE -> double[].class;
        };
    }

    /// Returns whether a buffer's elements are stored the other way round than this machine computes with them. A
    /// `ByteBuffer` has no say, because slicing one forgets its order.
    static boolean hasForeignOrder(@Nullable Object buffer) {
        if (!(buffer instanceof Buffer)) return false;
        ByteOrder order = switch (buffer) {
            case IntBuffer b -> b.order();
            case DoubleBuffer b -> b.order();
            case LongBuffer b -> b.order();
            case FloatBuffer b -> b.order();
            case ShortBuffer b -> b.order();
            case CharBuffer b -> b.order();
            default -> ByteOrder.nativeOrder();
        };
        return !ByteOrder.nativeOrder().equals(order);
    }

    /// Views a range that has been checked, as elements of `type`.
    ///
    /// @param wholeElements whether it will be touched only at multiples of the type's size
    Memory run(long at, long bytes, Type type, boolean wholeElements) {
        long start = origin + at;
        int size = type.bytes();
        boolean fits = wholeElements && holder.getClass() == arrayClassOf(type) && start % size == 0;
        if (fits || (holder instanceof boolean[] && size == 1)) {
            return Spans.ofArray(holder, (int) (start / size), (int) (bytes / size), type);
        }
        return Spans.ofSegmentAsItIs(segment().asSlice(start, bytes), type);
    }

    private MemorySegment segment() {
        if (holder instanceof MemorySegment segment) return segment;
        return Spans.ofArray(holder, Array.getLength(holder), elementType(holder))
                .segment()
                .orElseThrow(() -> ErrorClass.TYPE.error("a boolean[] can hold only BOOLEAN items"));
    }
}
