package io.hocket.core.memory;

import io.hocket.HocketException;
import io.hocket.Type;
import io.hocket.core.os.Memcpy;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A segment. Every copy goes through the segment's own checks, so freeing it early throws and cannot crash.
sealed class SegmentMemory extends Memory permits SharedMemory {
    /// Stands for the array of a read-only heap segment, which does not reveal it.
    static final Object HIDDEN_ARRAY = new Object();

    private static final Thread STRANGER = Thread.ofPlatform()
            .name("never started")
            .inheritInheritableThreadLocals(false)
            .unstarted(() -> {});

    final MemorySegment segment;
    private final @Nullable SharedBlock block;
    private final @Nullable Object holder;
    private final long address;
    private final boolean confined;
    private final boolean readOnly;
    private @Nullable Memory unconfined;

    SegmentMemory(MemorySegment segment, Type type, @Nullable SharedBlock block) {
        super(type, segment.byteSize() / type.bytes());
        this.segment = segment;
        this.block = block;
        this.holder = segment.isNative() ? null : segment.heapBase().orElse(HIDDEN_ARRAY);
        this.address = segment.address();
        this.confined = !segment.isAccessibleBy(STRANGER);
        this.readOnly = segment.isReadOnly();
    }

    /// One word is the commonest small message, and a bulk copy takes longer to start than to move it.
    final void readWord(long at, long address) {
        Native.putLong(address, segment.get(ValueLayout.JAVA_LONG_UNALIGNED, at));
    }

    final void writeWord(long at, long address) {
        segment.set(ValueLayout.JAVA_LONG_UNALIGNED, at, Native.getLong(address));
    }

    @Override
    final void copyTo(long at, Memory target, long targetAt, long length) {
        switch (target) {
            case ArrayMemory array -> array.copyFrom(targetAt, segment, at, length);
            case SegmentMemory other -> {
                if (length >= Memcpy.MIN_BYTES) Memcpy.copy(segment.asSlice(at, length), other.segment, targetAt);
                else MemorySegment.copy(segment, at, other.segment, targetAt, length);
            }
            case ViewMemory view -> view.copyWith(targetAt, this, at, length, true);
        }
    }

    @Override
    final void checkAccess(boolean write) {
        if (!isOpen()) throw new HocketException("the " + this + " has been closed");
        if (write && readOnly) throw new HocketException("the " + this + " is read-only, so it cannot receive data");
        if (!isAccessibleByCurrentThread()) {
            throw new HocketException("the %s is confined to another thread than %s. Allocate it in a shared arena"
                    .formatted(this, Thread.currentThread()));
        }
    }

    @Override
    public final boolean isConfined() {
        return confined;
    }

    @Override
    public final boolean isAccessibleByCurrentThread() {
        return !confined || segment.isAccessibleBy(Thread.currentThread());
    }

    @Override
    public final Memory unconfined() {
        if (!confined) return this;
        if (unconfined == null) unconfined = new SegmentMemory(segment.reinterpret(Arena.global(), null), type, null);
        return unconfined;
    }

    @Override
    public final @Nullable SharedBlock sharedBlock() {
        return block;
    }

    @Override
    public final long sharedLocation(long at) {
        return block == null ? NOT_SHARED : block.locationOf(address + at);
    }

    @Override
    final @Nullable Object holder() {
        return holder;
    }

    @Override
    final long locate(long at) {
        return address + at;
    }

    @Override
    final Memory part(long from, long length) {
        return new SegmentMemory(segment.asSlice(from * type.bytes(), length * type.bytes()), type, block);
    }

    @Override
    public final Optional<MemorySegment> segment() {
        return Optional.of(segment);
    }
}
