package io.hocket.core.memory;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Elements picked out of other memory, in runs with gaps between them.
abstract sealed class ViewMemory extends Memory permits StridedMemory, IndexedMemory, RunsMemory {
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
        copyRuns(at, target, targetAt, length, false);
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
