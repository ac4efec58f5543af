package io.hocket;

import java.util.Arrays;

/// Cuts a span into one block for each rank, for collectives in which ranks have different counts. Immutable.
public final class Blocks {
    private final long[] counts;
    private final long[] offsets;

    private Blocks(long[] counts, long[] offsets) {
        if (counts.length != offsets.length) {
            throw new HocketException("blocks have %d counts but %d offsets".formatted(counts.length, offsets.length));
        }
        for (int rank = 0; rank < counts.length; rank++) {
            if (counts[rank] < 0 || offsets[rank] < 0 || counts[rank] + offsets[rank] < 0) {
                throw new HocketException("the block for rank %d has count %d and offset %d; neither may be negative"
                        .formatted(rank, counts[rank], offsets[rank]));
            }
        }
        this.counts = counts;
        this.offsets = offsets;
    }

    /// Returns blocks of these counts, one after another from the start of the span.
    public static Blocks of(long... counts) {
        long[] offsets = new long[counts.length];
        for (int rank = 1; rank < counts.length; rank++) offsets[rank] = offsets[rank - 1] + counts[rank - 1];
        return new Blocks(counts.clone(), offsets);
    }

    /// Returns blocks of these counts, starting at these indices of the span.
    public static Blocks at(long[] counts, long[] offsets) {
        return new Blocks(counts.clone(), offsets.clone());
    }

    /// Returns the number of blocks.
    public int size() {
        return counts.length;
    }

    /// Returns the number of elements in a rank's block.
    public long count(int rank) {
        return counts[rank];
    }

    /// Returns the index at which a rank's block starts.
    public long offset(int rank) {
        return offsets[rank];
    }

    /// Returns the number of elements that a span needs to hold every block.
    public long extent() {
        long extent = 0;
        for (int rank = 0; rank < counts.length; rank++) {
            if (counts[rank] > 0) extent = Math.max(extent, offsets[rank] + counts[rank]);
        }
        return extent;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Blocks that
                && Arrays.equals(counts, that.counts)
                && Arrays.equals(offsets, that.offsets);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(counts) + Arrays.hashCode(offsets);
    }

    @Override
    public String toString() {
        return "counts " + Arrays.toString(counts) + " at " + Arrays.toString(offsets);
    }
}
