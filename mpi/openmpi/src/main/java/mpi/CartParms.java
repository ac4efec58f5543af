package mpi;

/// The shape of a grid, and one rank's place in it.
public final class CartParms {
    private final int[] dimensions;
    private final boolean[] periods;
    private final int[] coordinates;

    CartParms(int[] dimensions, boolean[] periods, int[] coordinates) {
        this.dimensions = dimensions;
        this.periods = periods;
        this.coordinates = coordinates;
    }

    /// Returns the number of axes.
    public int getDimCount() {
        return dimensions.length;
    }

    /// Returns the extent along an axis.
    public int getDim(int axis) {
        return dimensions[axis];
    }

    /// Returns whether an axis wraps around.
    public boolean getPeriod(int axis) {
        return periods[axis];
    }

    /// Returns the rank's coordinate on an axis.
    public int getCoord(int axis) {
        return coordinates[axis];
    }
}
