package io.hocket.core.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.hocket.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Optional;

/// A run of a primitive array. It holds no segment, so that making one is a single small allocation.
final class ArrayMemory extends Memory {
    private static final VarHandle LONG_IN_BYTES =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final Object array;
    private final int first;
    private final int shift;

    ArrayMemory(Object array, int first, int count, Type type) {
        super(type, count);
        this.array = array;
        this.first = first;
        this.shift = Integer.numberOfTrailingZeros(type.bytes());
    }

    void readArray(long at, long address, long length) {
        // One word is the commonest small message, and a bulk copy takes longer to start than to move it.
        if (length == Long.BYTES) {
            if (array instanceof byte[] a) {
                Native.putLong(address, (long) LONG_IN_BYTES.get(a, first + (int) at));
                return;
            } else if (array instanceof double[] a) {
                Native.putLong(address, Double.doubleToRawLongBits(a[index(at)]));
                return;
            } else if (array instanceof long[] a) {
                Native.putLong(address, a[index(at)]);
                return;
            }
        }
        if (length != 0) copyToSegment(at, Native.ALL, address, length);
    }

    void writeArray(long at, long address, long length) {
        if (length == Long.BYTES) {
            if (array instanceof byte[] a) {
                LONG_IN_BYTES.set(a, first + (int) at, Native.getLong(address));
                return;
            } else if (array instanceof double[] a) {
                a[index(at)] = Double.longBitsToDouble(Native.getLong(address));
                return;
            } else if (array instanceof long[] a) {
                a[index(at)] = Native.getLong(address);
                return;
            }
        }
        if (length != 0) copyFrom(at, Native.ALL, address, length);
    }

    @Override
    void copyTo(long at, Memory target, long targetAt, long length) {
        switch (target) {
            case ArrayMemory other ->
                System.arraycopy(array, index(at), other.array, other.index(targetAt), (int) (length >> shift));
            case SegmentMemory other -> copyToSegment(at, other.segment, targetAt, length);
            case ViewMemory view -> view.copyRuns(targetAt, this, at, length, true);
        }
    }

    private void copyToSegment(long at, MemorySegment target, long targetAt, long length) {
        int from = index(at);
        int elements = (int) (length >> shift);
        if (array instanceof boolean[] flags) {
            for (int i = 0; i < elements; i++) target.set(JAVA_BYTE, targetAt + i, (byte) (flags[from + i] ? 1 : 0));
        } else {
            MemorySegment.copy(array, from, target, layout(), targetAt, elements);
        }
    }

    void copyFrom(long at, MemorySegment source, long sourceAt, long length) {
        int from = index(at);
        int elements = (int) (length >> shift);
        if (array instanceof boolean[] flags) {
            for (int i = 0; i < elements; i++) flags[from + i] = source.get(JAVA_BYTE, sourceAt + i) != 0;
        } else {
            MemorySegment.copy(source, layout(), sourceAt, array, from, elements);
        }
    }

    private int index(long at) {
        return first + (int) (at >> shift);
    }

    private ValueLayout layout() {
        return switch (type) {
            case BYTE, BOOLEAN, OBJECT -> JAVA_BYTE;
            case CHAR -> JAVA_CHAR_UNALIGNED;
            case SHORT -> JAVA_SHORT_UNALIGNED;
            case INT -> JAVA_INT_UNALIGNED;
            case FLOAT -> JAVA_FLOAT_UNALIGNED;
            case LONG -> JAVA_LONG_UNALIGNED;
            case DOUBLE -> JAVA_DOUBLE_UNALIGNED;
        };
    }

    @Override
    Object holder() {
        return array;
    }

    @Override
    long locate(long at) {
        return ((long) first << shift) + at;
    }

    @Override
    Memory part(long from, long length) {
        return new ArrayMemory(array, first + (int) from, (int) length, type);
    }

    @Override
    public Optional<MemorySegment> segment() {
        MemorySegment whole = switch (array) {
            case byte[] a -> MemorySegment.ofArray(a);
            case char[] a -> MemorySegment.ofArray(a);
            case short[] a -> MemorySegment.ofArray(a);
            case int[] a -> MemorySegment.ofArray(a);
            case float[] a -> MemorySegment.ofArray(a);
            case long[] a -> MemorySegment.ofArray(a);
            case double[] a -> MemorySegment.ofArray(a);
            default -> null;
        };
        return Optional.ofNullable(whole).map(segment -> segment.asSlice(locate(0), bytes));
    }
}
