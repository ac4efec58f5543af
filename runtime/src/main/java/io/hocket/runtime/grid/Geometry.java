package io.hocket.runtime.grid;

import io.hocket.Grid.Shift;
import io.hocket.HocketException;
import io.hocket.Messages;
import java.util.Arrays;
import java.util.stream.IntStream;

/// The shape of a grid, and the arithmetic between its ranks and coordinates. Immutable.
public final class Geometry {
    private final int[] dimensions;
    private final boolean[] periodic;
    private final int size;

    private Geometry(int[] dimensions, boolean[] periodic, int size) {
        this.dimensions = dimensions;
        this.periodic = periodic;
        this.size = size;
    }

    /// Returns a grid of `size` ranks, with each zero in `dimensions` filled in.
    public static Geometry of(int size, int[] dimensions, boolean[] periodic) {
        if (dimensions.length != periodic.length) {
            throw new HocketException("a grid has %d dimensions but %d periodic flags; pass one flag for each"
                    .formatted(dimensions.length, periodic.length));
        }
        int[] filled = dimensions.clone();
        int[] free = IntStream.range(0, filled.length)
                .filter(axis -> filled[axis] == 0)
                .toArray();
        int rest = size;
        for (int extent : filled) {
            if (extent < 0 || (extent > 0 && rest % extent != 0)) throw misfit(size, dimensions);
            if (extent > 0) rest /= extent;
        }
        if (free.length == 0 && rest != 1) throw misfit(size, dimensions);
        int[] factors = EvenFactors.of(rest, free.length);
        for (int i = 0; i < free.length; i++) filled[free[i]] = factors[i];
        return new Geometry(filled, periodic.clone(), size);
    }

    private static HocketException misfit(int size, int[] dimensions) {
        return new HocketException(("a grid of %s cannot hold exactly %d ranks. The product of its dimensions must be"
                        + " the number of ranks; pass 0 for those that Hocket should choose.")
                .formatted(Arrays.toString(dimensions), size));
    }

    public int[] dimensions() {
        return dimensions.clone();
    }

    public boolean[] periodic() {
        return periodic.clone();
    }

    public int[] coordinates(int rank) {
        if (rank < 0 || rank >= size) {
            throw new HocketException("there is no rank %d in a grid of %d".formatted(rank, size));
        }
        int[] coordinates = new int[dimensions.length];
        int rest = rank;
        for (int axis = dimensions.length - 1; axis >= 0; axis--) {
            coordinates[axis] = rest % dimensions[axis];
            rest /= dimensions[axis];
        }
        return coordinates;
    }

    public int rankAt(int[] coordinates) {
        requireOnePerAxis(coordinates.length, "coordinates");
        int rank = 0;
        for (int axis = 0; axis < dimensions.length; axis++) {
            if (isBeyondEdge(axis, coordinates[axis])) {
                throw new HocketException("%s is outside the grid %s, whose axis %d does not wrap around"
                        .formatted(Arrays.toString(coordinates), this, axis));
            }
            rank = rank * dimensions[axis] + Math.floorMod(coordinates[axis], dimensions[axis]);
        }
        return rank;
    }

    public Shift shift(int rank, int axis, int distance) {
        if (axis < 0 || axis >= dimensions.length) {
            throw new HocketException("there is no axis %d in the grid %s".formatted(axis, this));
        }
        return new Shift(neighbour(rank, axis, -(long) distance), neighbour(rank, axis, distance));
    }

    private int neighbour(int rank, int axis, long distance) {
        int[] coordinates = coordinates(rank);
        long moved = coordinates[axis] + distance;
        if (isBeyondEdge(axis, moved)) return Messages.NO_RANK;
        coordinates[axis] = Math.floorMod(moved, dimensions[axis]);
        return rankAt(coordinates);
    }

    private boolean isBeyondEdge(int axis, long coordinate) {
        return !periodic[axis] && (coordinate < 0 || coordinate >= dimensions[axis]);
    }

    /// Returns the shape that has only the axes marked in `keep`.
    public Geometry keeping(boolean[] keep) {
        requireOnePerAxis(keep.length, "flags");
        int[] axes = IntStream.range(0, keep.length).filter(axis -> keep[axis]).toArray();
        int[] keptDimensions = new int[axes.length];
        boolean[] keptPeriodic = new boolean[axes.length];
        int keptSize = 1;
        for (int i = 0; i < axes.length; i++) {
            keptDimensions[i] = dimensions[axes[i]];
            keptPeriodic[i] = periodic[axes[i]];
            keptSize *= keptDimensions[i];
        }
        return new Geometry(keptDimensions, keptPeriodic, keptSize);
    }

    /// Returns the lowest rank of the subgrid through `rank` that has the axes marked in `keep`.
    public int subgridOrigin(int rank, boolean[] keep) {
        int[] coordinates = coordinates(rank);
        for (int axis = 0; axis < keep.length; axis++) {
            if (keep[axis]) coordinates[axis] = 0;
        }
        return rankAt(coordinates);
    }

    private void requireOnePerAxis(int count, String what) {
        if (count != dimensions.length) {
            throw new HocketException("the grid %s needs %d %s, one for each axis, but was given %d"
                    .formatted(this, dimensions.length, what, count));
        }
    }

    @Override
    public String toString() {
        return Arrays.toString(dimensions) + " (periodic " + Arrays.toString(periodic) + ")";
    }
}
