package io.hocket.core.memory;

import io.hocket.HocketException;
import java.util.Arrays;

/// Elements at listed indices.
final class IndexedMemory extends ViewMemory {
    private final long[] indices;
    private boolean knownDistinct;

    private IndexedMemory(Memory parent, long[] indices) {
        super(parent, indices.length);
        this.indices = indices;
    }

    static Memory of(Memory parent, long[] indices) {
        long[] copy = indices.clone();
        for (long index : copy) {
            if (index < 0 || index >= parent.count) {
                throw new HocketException("index %d is outside a span of %d elements".formatted(index, parent.count));
            }
        }
        return new IndexedMemory(parent, copy);
    }

    @Override
    void checkAccess(boolean write) {
        super.checkAccess(write);
        if (!write || knownDistinct) return;
        long[] sorted = indices.clone();
        Arrays.sort(sorted);
        for (int i = 1; i < sorted.length; i++) {
            if (sorted[i] == sorted[i - 1]) {
                throw new HocketException("a view that repeats index " + sorted[i] + " cannot receive data");
            }
        }
        knownDistinct = true;
    }

    @Override
    boolean isAscending() {
        return false;
    }

    @Override
    long inParent(long at) {
        return indices[(int) (at / type.bytes())] * type.bytes();
    }

    @Override
    long adjacentBytes(long at) {
        return type.bytes();
    }

    @Override
    void copyRuns(long at, Memory other, long otherAt, long length, boolean inward) {
        int size = type.bytes();
        int next = (int) (at / size);
        for (long done = 0; done < length; done += size) {
            copyRun(indices[next++] * size, other, otherAt + done, size, inward);
        }
    }

    @Override
    Memory withParent(Memory other) {
        return new IndexedMemory(other, indices);
    }

    @Override
    Memory part(long from, long length) {
        return new IndexedMemory(parent, Arrays.copyOfRange(indices, (int) from, (int) (from + length)));
    }
}
