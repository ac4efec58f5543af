package io.hocket.core.memory;

import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.hocket.Type;
import io.hocket.core.os.Memcpy;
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
        if (isWord(length)) Native.putLong(address, word(at));
        else if (length != 0) copyToSegment(at, Native.ALL, address, length);
    }

    void writeArray(long at, long address, long length) {
        if (isWord(length)) setWord(at, Native.getLong(address));
        else if (length != 0) copyFrom(at, Native.ALL, address, length);
    }

    /// One word is the commonest small message, and a bulk copy takes longer to start than to move it.
    private boolean isWord(long length) {
        return length == Long.BYTES && (array instanceof byte[] || shift == 3);
    }

    private long word(long at) {
        if (array instanceof byte[] a) return (long) LONG_IN_BYTES.get(a, first + (int) at);
        return array instanceof double[] a ? Double.doubleToRawLongBits(a[index(at)]) : ((long[]) array)[index(at)];
    }

    private void setWord(long at, long word) {
        if (array instanceof byte[] a) LONG_IN_BYTES.set(a, first + (int) at, word);
        else if (array instanceof double[] a) a[index(at)] = Double.longBitsToDouble(word);
        else ((long[]) array)[index(at)] = word;
    }

    @Override
    void copyTo(long at, Memory target, long targetAt, long length) {
        switch (target) {
            case ArrayMemory other -> {
                if (isWord(length)) other.setWord(targetAt, word(at));
                else System.arraycopy(array, index(at), other.array, other.index(targetAt), (int) (length >> shift));
            }
            case SegmentMemory other -> copyToSegment(at, other.segment, targetAt, length);
            case ViewMemory view -> view.copyWith(targetAt, this, at, length, true);
        }
    }

    private void copyToSegment(long at, MemorySegment target, long targetAt, long length) {
        int from = index(at);
        int elements = (int) (length >> shift);
        if (array instanceof boolean[] flags) {
            for (int i = 0; i < elements; i++) target.set(JAVA_BYTE, targetAt + i, (byte) (flags[from + i] ? 1 : 0));
        } else if (length >= Memcpy.MIN_BYTES) {
            copyInBulk(locate(at), target, targetAt, length);
        } else {
            MemorySegment.copy(array, from, target, layout(), targetAt, elements);
        }
    }

    /// Each type has a call of its own, because the JIT can do away with a segment only if it knows the class.
    private void copyInBulk(long offset, MemorySegment target, long targetAt, long length) {
        if (array instanceof byte[] a) Memcpy.copy(ofArray(a).asSlice(offset, length), target, targetAt);
        else if (array instanceof double[] a) Memcpy.copy(ofArray(a).asSlice(offset, length), target, targetAt);
        else if (array instanceof long[] a) Memcpy.copy(ofArray(a).asSlice(offset, length), target, targetAt);
        else if (array instanceof int[] a) Memcpy.copy(ofArray(a).asSlice(offset, length), target, targetAt);
        else if (array instanceof float[] a) Memcpy.copy(ofArray(a).asSlice(offset, length), target, targetAt);
        else if (array instanceof short[] a) Memcpy.copy(ofArray(a).asSlice(offset, length), target, targetAt);
        else Memcpy.copy(ofArray((char[]) array).asSlice(offset, length), target, targetAt);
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

    int index(long at) {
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
            case byte[] a -> ofArray(a);
            case char[] a -> ofArray(a);
            case short[] a -> ofArray(a);
            case int[] a -> ofArray(a);
            case float[] a -> ofArray(a);
            case long[] a -> ofArray(a);
            case double[] a -> ofArray(a);
            default -> null;
        };
        return Optional.ofNullable(whole).map(segment -> segment.asSlice(locate(0), bytes));
    }
}
