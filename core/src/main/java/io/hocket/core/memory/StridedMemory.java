package io.hocket.core.memory;

import io.hocket.HocketException;

/// Runs of one length, a fixed distance apart.
final class StridedMemory extends ViewMemory {
    private final long startBytes;
    private final long blockBytes;
    private final long strideBytes;
    /// How much of the pattern a slice leaves out at the front.
    private final long skippedBytes;

    private StridedMemory(
            Memory parent, long count, long startBytes, long blockBytes, long strideBytes, long skippedBytes) {
        super(parent, count);
        this.startBytes = startBytes;
        this.blockBytes = blockBytes;
        this.strideBytes = strideBytes;
        this.skippedBytes = skippedBytes;
    }

    static Memory of(Memory parent, long from, long blocks, long blockLength, long stride) {
        if (from < 0 || blocks < 0 || blockLength < 0 || stride < blockLength) {
            throw new HocketException(("a strided view needs a start (%d), count (%d) and run length (%d) that are not"
                            + " negative, and a stride (%d) of at least the run length")
                    .formatted(from, blocks, blockLength, stride));
        }
        if (blocks == 0 || blockLength == 0) return parent.part(0, 0);
        if (blockLength > parent.count - from || blocks - 1 > (parent.count - from - blockLength) / stride) {
            throw new HocketException("%d runs of %d elements, %d apart from index %d, do not fit in a span of %d"
                    .formatted(blocks, blockLength, stride, from, parent.count));
        }
        if (blocks == 1 || stride == blockLength) return parent.part(from, blocks * blockLength);
        int size = parent.type.bytes();
        return new StridedMemory(parent, blocks * blockLength, from * size, blockLength * size, stride * size, 0);
    }

    /// Returns whether the runs plainly lie in the gaps of `other`, as with two columns of a matrix.
    boolean fitsBetween(StridedMemory other) {
        if (!hasStrideOf(other)) return false;
        long phase = Math.floorMod(parent.locate(startBytes) - other.parent.locate(other.startBytes), strideBytes);
        return phase >= other.blockBytes && phase + blockBytes <= strideBytes;
    }

    /// Returns whether the runs are plainly those of `other` from its byte `at` on.
    boolean isInStepWith(StridedMemory other, long at) {
        return hasStrideOf(other)
                && blockBytes == other.blockBytes
                && adjacentBytes(0) == other.adjacentBytes(at)
                && locate(0) == other.locate(at);
    }

    private boolean hasStrideOf(StridedMemory other) {
        return strideBytes == other.strideBytes && parent == root() && other.parent == other.root();
    }

    @Override
    boolean isAscending() {
        return parent.isAscending();
    }

    @Override
    long bytesBelow(long location) {
        long distance = Math.max(0, parent.bytesBelow(location) - startBytes);
        long inPattern = distance / strideBytes * blockBytes + Math.min(distance % strideBytes, blockBytes);
        return Math.clamp(inPattern - skippedBytes, 0, bytes);
    }

    @Override
    long inParent(long at) {
        long inPattern = skippedBytes + at;
        return startBytes + inPattern / blockBytes * strideBytes + inPattern % blockBytes;
    }

    @Override
    long adjacentBytes(long at) {
        return blockBytes - (skippedBytes + at) % blockBytes;
    }

    @Override
    void copyRuns(long at, Memory other, long otherAt, long length, boolean inward) {
        long parentAt = inParent(at);
        Object array = parent.array();
        if (other == Native.MEMORY && blockBytes == type.bytes() && array != null && Columns.accepts(array)) {
            int stride = (int) (strideBytes / blockBytes);
            int elements = (int) (length / blockBytes);
            if (inward) Columns.scatter(otherAt, array, parent.arrayIndex(parentAt), stride, elements);
            else Columns.gather(array, parent.arrayIndex(parentAt), stride, elements, otherAt);
            return;
        }
        long run = adjacentBytes(at);
        for (long done = 0; done < length; run = blockBytes) {
            copyRun(parentAt, other, otherAt + done, Math.min(run, length - done), inward);
            done += run;
            parentAt += run + strideBytes - blockBytes;
        }
    }

    @Override
    Memory withParent(Memory other) {
        return new StridedMemory(other, count, startBytes, blockBytes, strideBytes, skippedBytes);
    }

    @Override
    Memory part(long from, long length) {
        return new StridedMemory(
                parent, length, startBytes, blockBytes, strideBytes, skippedBytes + from * type.bytes());
    }
}
