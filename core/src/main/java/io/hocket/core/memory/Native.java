package io.hocket.core.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hocket.Type;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/// Hocket's own native memory, by address. Users' memory never comes through here unchecked.
///
/// One constant segment covers the address space, so that the JIT folds away the checks of type and lifetime, and
/// no other use of segments in the JVM can spoil their profile.
public final class Native {
    static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    /// The address space as [Memory], in which a byte offset is an address.
    public static final Memory MEMORY = new SegmentMemory(ALL, Type.BYTE, null);

    private static final VarHandle INT = JAVA_INT.varHandle().withInvokeExactBehavior();
    private static final VarHandle LONG = JAVA_LONG.varHandle().withInvokeExactBehavior();

    // These change no valid address, but let the JIT prove bounds and alignment instead of checking them.
    private static final long ADDRESS = (1L << 56) - 1;
    private static final long WORD_ADDRESS = ADDRESS & -Long.BYTES;

    private Native() {}

    public static long getLong(long address) {
        return ALL.get(JAVA_LONG_UNALIGNED, address & ADDRESS);
    }

    public static void putLong(long address, long value) {
        ALL.set(JAVA_LONG_UNALIGNED, address & ADDRESS, value);
    }

    public static void putInt(long address, int value) {
        ALL.set(JAVA_INT_UNALIGNED, address & ADDRESS, value);
    }

    public static double doubleAt(long address, int index) {
        return ALL.get(JAVA_DOUBLE_UNALIGNED, (address & ADDRESS) + (long) index * Double.BYTES);
    }

    public static float floatAt(long address, int index) {
        return ALL.get(JAVA_FLOAT_UNALIGNED, (address & ADDRESS) + (long) index * Float.BYTES);
    }

    public static long longAt(long address, int index) {
        return ALL.get(JAVA_LONG_UNALIGNED, (address & ADDRESS) + (long) index * Long.BYTES);
    }

    public static int intAt(long address, int index) {
        return ALL.get(JAVA_INT_UNALIGNED, (address & ADDRESS) + (long) index * Integer.BYTES);
    }

    static void setLongAt(long address, int index, long value) {
        ALL.set(JAVA_LONG_UNALIGNED, (address & ADDRESS) + (long) index * Long.BYTES, value);
    }

    static void setIntAt(long address, int index, int value) {
        ALL.set(JAVA_INT_UNALIGNED, (address & ADDRESS) + (long) index * Integer.BYTES, value);
    }

    public static long getLongAcquire(long address) {
        return (long) LONG.getAcquire(ALL, address & WORD_ADDRESS);
    }

    public static void putLongRelease(long address, long value) {
        LONG.setRelease(ALL, address & WORD_ADDRESS, value);
    }

    public static boolean compareAndSetLong(long address, long expected, long value) {
        return (boolean) LONG.compareAndSet(ALL, address & WORD_ADDRESS, expected, value);
    }

    public static long getAndAddLong(long address, long delta) {
        return (long) LONG.getAndAdd(ALL, address & WORD_ADDRESS, delta);
    }

    public static int getIntAcquire(long address) {
        return (int) INT.getAcquire(ALL, address & WORD_ADDRESS);
    }

    public static int getAndSetInt(long address, int value) {
        return (int) INT.getAndSet(ALL, address & WORD_ADDRESS, value);
    }

    public static void clear(long address, long bytes) {
        ALL.asSlice(address, bytes).fill((byte) 0);
    }

    /// Rounds up to a multiple of `alignment`, a power of two.
    public static long alignUp(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    public static void put(long address, byte[] bytes) {
        MemorySegment.copy(bytes, 0, ALL, JAVA_BYTE, address, bytes.length);
    }

    public static byte[] get(long address, int length) {
        return ALL.asSlice(address, length).toArray(JAVA_BYTE);
    }
}
