package mpi;

/// The shape of a grid, and one rank's place in it.
public class CartParms {
    /// The extent along each axis.
    public int[] dims;
    /// Whether each axis wraps around.
    public boolean[] periods;
    /// The rank's coordinates.
    public int[] coords;

    CartParms(int[] dims, boolean[] periods, int[] coords) {
        this.dims = dims;
        this.periods = periods;
        this.coords = coords;
    }
}
