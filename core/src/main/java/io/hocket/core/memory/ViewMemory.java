package io.hocket.core.memory;

import io.hocket.core.os.Linux;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Elements picked out of other memory, in runs with gaps between them.
abstract sealed class ViewMemory extends Memory permits StridedMemory, IndexedMemory, RunsMemory {
    /// Below this, taking a staging buffer costs more than it saves.
    private static final int MIN_STAGED_BYTES = 128;

    private static final int STAGE_BYTES = 8 * 1024;

    final Memory parent;
    private @Nullable Memory unconfined;
    private long @Nullable [] sortedRuns;

    ViewMemory(Memory parent, long count) {
        super(parent.type, count);
        this.parent = parent;
    }

    /// Returns where in the parent the byte at `at` is.
    abstract long inParent(long at);

    /// Returns how many bytes from `at` on are adjacent in the parent.
    abstract long adjacentBytes(long at);

    abstract Memory withParent(Memory other);

    /// Copies each run from `other` if `inward`, and else to it.
    abstract void copyRuns(long at, Memory other, long otherAt, long length, boolean inward);

    /// Does the same, but has single elements pass through native memory, to and from which they move fastest.
    final void copyWith(long at, Memory other, long otherAt, long length, boolean inward) {
        if (other == Native.MEMORY || length < MIN_STAGED_BYTES || adjacentBytes(0) > type.bytes()) {
            copyRuns(at, other, otherAt, length, inward);
        } else if (inward) {
            stage(other, otherAt, this, at, length);
        } else {
            stage(this, at, other, otherAt, length);
        }
    }

    private static void stage(Memory source, long sourceAt, Memory target, long targetAt, long length) {
        long address = Linux.allocate(STAGE_BYTES);
        try {
            for (long done = 0; done < length; done += STAGE_BYTES) {
                source.read(sourceAt + done, address, Math.min(STAGE_BYTES, length - done));
                target.write(targetAt + done, address, Math.min(STAGE_BYTES, length - done));
            }
        } finally {
            Linux.free(address);
        }
    }

    final void copyRun(long parentAt, Memory other, long otherAt, long length, boolean inward) {
        if (other == Native.MEMORY) {
            if (inward) parent.write(parentAt, otherAt, length);
            else parent.read(parentAt, otherAt, length);
        } else if (inward) {
            other.copyTo(otherAt, parent, parentAt, length);
        } else {
            parent.copyTo(parentAt, other, otherAt, length);
        }
    }

    @Override
    final void copyTo(long at, Memory target, long targetAt, long length) {
        copyWith(at, target, targetAt, length, false);
    }

    @Override
    void checkAccess(boolean write) {
        parent.checkAccess(write);
    }

    @Override
    public final boolean isConfined() {
        return parent.isConfined();
    }

    @Override
    public final boolean isAccessibleByCurrentThread() {
        return parent.isAccessibleByCurrentThread();
    }

    @Override
    public final Memory unconfined() {
        if (!isConfined()) return this;
        if (unconfined == null) unconfined = withParent(parent.unconfined());
        return unconfined;
    }

    @Override
    final @Nullable Object holder() {
        return parent.holder();
    }

    @Override
    final long locate(long at) {
        return parent.locate(inParent(at));
    }

    @Override
    final long runBytes(long at) {
        return Math.min(Math.min(bytes - at, adjacentBytes(at)), parent.runBytes(inParent(at)));
    }

    @Override
    final Memory root() {
        return parent.root();
    }

    /// Returns [Aliasing#sortRuns] of this, worked out once.
    final synchronized long[] sortedRuns() {
        if (sortedRuns == null) sortedRuns = Aliasing.sortRuns(this);
        return sortedRuns;
    }

    @Override
    public final Optional<MemorySegment> segment() {
        return Optional.empty();
    }
}
