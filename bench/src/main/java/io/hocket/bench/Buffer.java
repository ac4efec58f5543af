package io.hocket.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hocket.Span;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Memory to send from or receive into. Offsets and lengths are in bytes.
///
/// [#fill] and [#holds] are the work of the touch mode, and match the functions of those names in `mpi-baseline.c`.
/// Each kind of memory has its own loops, because the JIT does not vectorise one that has seen several kinds.
abstract sealed class Buffer {
    final MemorySegment memory;
    private final Span span;

    private Buffer(Span span, MemorySegment memory) {
        this.span = span;
        this.memory = memory;
    }

    /// Returns the word whose every byte is the low byte of `value`.
    static long repeated(long value) {
        return (value & 0xff) * 0x0101010101010101L;
    }

    final Span span(int offset, int length) {
        int elementBytes = span.type().bytes();
        return span.slice(offset / elementBytes, length / elementBytes);
    }

    /// Returns where in [#memory] the byte at `offset` is.
    long place(long offset) {
        return offset;
    }

    /// Writes `word` over and over. Bytes after the last whole word get its low byte.
    abstract void fill(int offset, int length, long word);

    /// Reads every byte, and returns whether they are what [#fill] writes.
    abstract boolean holds(int offset, int length, long word);

    void close() {}

    static final class Bytes extends Buffer {
        private static final VarHandle WORD =
                MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

        private final byte[] array;

        Bytes(byte[] array) {
            super(Span.of(array), MemorySegment.ofArray(array));
            this.array = array;
        }

        @Override
        void fill(int offset, int length, long word) {
            int words = length / 8;
            for (int i = 0; i < words; i++) WORD.set(array, offset + 8 * i, word);
            for (int i = 8 * words; i < length; i++) array[offset + i] = (byte) word;
        }

        @Override
        boolean holds(int offset, int length, long word) {
            int words = length / 8;
            long difference = 0;
            for (int i = 0; i < words; i++) difference |= (long) WORD.get(array, offset + 8 * i) ^ word;
            for (int i = 8 * words; i < length; i++) difference |= array[offset + i] ^ (byte) word;
            return difference == 0;
        }
    }

    static final class Doubles extends Buffer {
        private final double[] array;

        Doubles(double[] array) {
            super(Span.of(array), MemorySegment.ofArray(array));
            this.array = array;
        }

        @Override
        void fill(int offset, int length, long word) {
            Arrays.fill(array, offset / 8, (offset + length) / 8, Double.longBitsToDouble(word));
        }

        @Override
        boolean holds(int offset, int length, long word) {
            // The JIT leaves a loop over the bits of doubles scalar, so the library compares each with the next.
            int from = offset / 8;
            int to = (offset + length) / 8;
            return from == to
                    || (Double.doubleToRawLongBits(array[from]) == word
                            && Arrays.equals(array, from, to - 1, array, from + 1, to));
        }
    }

    static final class Strided extends Buffer {
        Strided(double[] array) {
            super(Span.of(array).strided(0, array.length / 2, 2), MemorySegment.ofArray(array));
        }

        @Override
        long place(long offset) {
            return offset + (offset & -Double.BYTES);
        }

        @Override
        void fill(int offset, int length, long word) {
            throw new UnsupportedOperationException("strided memory has no touch mode");
        }

        @Override
        boolean holds(int offset, int length, long word) {
            throw new UnsupportedOperationException("strided memory has no touch mode");
        }
    }

    static final class OffHeap extends Buffer {
        private final Runnable free;

        OffHeap(Span span, MemorySegment memory, Runnable free) {
            super(span, memory);
            this.free = free;
        }

        @Override
        void fill(int offset, int length, long word) {
            long words = length / 8;
            for (long i = 0; i < words; i++) memory.set(JAVA_LONG_UNALIGNED, offset + 8 * i, word);
            for (long i = 8 * words; i < length; i++) memory.set(JAVA_BYTE, offset + i, (byte) word);
        }

        @Override
        boolean holds(int offset, int length, long word) {
            long words = length / 8;
            long difference = 0;
            for (long i = 0; i < words; i++) difference |= memory.get(JAVA_LONG_UNALIGNED, offset + 8 * i) ^ word;
            for (long i = 8 * words; i < length; i++) difference |= memory.get(JAVA_BYTE, offset + i) ^ (byte) word;
            return difference == 0;
        }

        @Override
        void close() {
            free.run();
        }
    }
}
