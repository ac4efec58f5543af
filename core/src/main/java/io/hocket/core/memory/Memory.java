package io.hocket.core.memory;

import io.hocket.HocketException;
import io.hocket.Span;
import io.hocket.Type;
import org.jspecify.annotations.Nullable;

/// A [Span] as the engine sees it. Positions (`at`) and sizes are in bytes, and are whole elements.
public abstract sealed class Memory implements Span permits ArrayMemory, SegmentMemory, ViewMemory {
    /// The answer of [#sharedLocation] for memory that peers cannot reach.
    public static final long NOT_SHARED = -1;

    /// A copy holds off safepoints, so a long one is made in pieces.
    public static final long COPY_PIECE_BYTES = 4 << 20;

    final Type type;
    final long count;
    final long bytes;

    Memory(Type type, long count) {
        this.type = type;
        this.count = count;
        this.bytes = count * type.bytes();
    }

    /// Returns a span that the calling thread may read now.
    public static Memory readable(@Nullable Span span) {
        return span instanceof ArrayMemory array ? array : checked(span, false);
    }

    /// Returns a span that the calling thread may write now.
    public static Memory writable(@Nullable Span span) {
        return span instanceof ArrayMemory array ? array : checked(span, true);
    }

    private static Memory checked(@Nullable Span span, boolean write) {
        if (!(span instanceof Memory memory)) {
            throw new HocketException("expected a span from Span.of or Comm.allocate, but got " + span);
        }
        memory.checkAccess(write);
        return memory;
    }

    /// Copies between memory of any kinds. The two ranges are apart, or the same.
    public static void copy(Memory source, long sourceAt, Memory target, long targetAt, long bytes) {
        while (bytes > COPY_PIECE_BYTES) {
            source.copyTo(sourceAt, target, targetAt, COPY_PIECE_BYTES);
            sourceAt += COPY_PIECE_BYTES;
            targetAt += COPY_PIECE_BYTES;
            bytes -= COPY_PIECE_BYTES;
        }
        if (bytes != 0) source.copyTo(sourceAt, target, targetAt, bytes);
    }

    /// Copies a frame's worth out to native memory.
    public final void read(long at, long address, long length) {
        if (this instanceof ArrayMemory array) array.readArray(at, address, length);
        else if (length == Long.BYTES && this instanceof SegmentMemory memory) memory.readWord(at, address);
        else if (length != 0) copyTo(at, Native.MEMORY, address, length);
    }

    /// Copies a frame's worth in from native memory.
    public final void write(long at, long address, long length) {
        if (this instanceof ArrayMemory array) array.writeArray(at, address, length);
        else if (length == Long.BYTES && this instanceof SegmentMemory memory) memory.writeWord(at, address);
        else if (length != 0) Native.MEMORY.copyTo(address, this, at, length);
    }

    abstract void copyTo(long at, Memory target, long targetAt, long length);

    void checkAccess(boolean write) {}

    /// Returns false once the memory has been freed.
    public final boolean isOpen() {
        return !(root() instanceof SegmentMemory memory)
                || memory.segment.scope().isAlive();
    }

    /// Returns whether only one thread may touch this.
    public boolean isConfined() {
        return false;
    }

    public boolean isAccessibleByCurrentThread() {
        return true;
    }

    /// Returns the same memory for any thread to touch. Safe only while its owner waits in a blocking call, and so
    /// cannot free it.
    public Memory unconfined() {
        return this;
    }

    /// Returns the block that peers can reach, if this is a gapless part of one.
    public @Nullable SharedBlock sharedBlock() {
        return null;
    }

    /// Returns where peers find the byte at `at`, or [#NOT_SHARED].
    public long sharedLocation(long at) {
        return NOT_SHARED;
    }

    /// Returns whether this is exactly the part of `whole` that starts at byte `at`.
    public final boolean isPartOf(Memory whole, long at) {
        return Aliasing.isPartOf(this, whole, at);
    }

    /// Returns whether any byte is in both.
    public final boolean overlaps(Memory other) {
        return Aliasing.overlap(this, other);
    }

    /// Returns the array that this is a gapless run of, or null.
    public final @Nullable Object array() {
        return this instanceof ArrayMemory ? holder() : null;
    }

    /// Returns the index in [#array] of the element at `at`.
    public final int arrayIndex(long at) {
        return ((ArrayMemory) this).index(at);
    }

    /// Returns what holds the bytes: an array, or null for native memory.
    abstract @Nullable Object holder();

    /// Returns the offset in the holder, or the address, of the byte at `at`.
    abstract long locate(long at);

    /// Returns how many bytes from `at` on have no gap.
    long runBytes(long at) {
        return bytes - at;
    }

    /// Returns whether each byte lies above the one before.
    boolean isAscending() {
        return true;
    }

    /// Returns how many bytes lie below a result of [#locate]. Only for memory that [#isAscending].
    long bytesBelow(long location) {
        return Math.clamp(location - locate(0), 0, bytes);
    }

    /// Returns the gapless memory that this lies in.
    Memory root() {
        return this;
    }

    abstract Memory part(long from, long length);

    public final long bytes() {
        return bytes;
    }

    @Override
    public final Type type() {
        return type;
    }

    @Override
    public final long count() {
        return count;
    }

    @Override
    public final Memory slice(long from, long length) {
        if (from < 0 || length < 0 || length > count - from) {
            throw new HocketException(
                    "a slice of %d elements from index %d does not fit in a span of %d".formatted(length, from, count));
        }
        return part(from, length);
    }

    @Override
    public final Span strided(long from, long blocks, long blockLength, long stride) {
        return StridedMemory.of(this, from, blocks, blockLength, stride);
    }

    @Override
    public final Span indexed(long... indices) {
        return IndexedMemory.of(this, indices);
    }

    @Override
    public String toString() {
        return "span of " + count + " " + type;
    }
}
