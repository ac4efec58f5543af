package mpi;

import io.hocket.HocketException;
import io.hocket.mpi.Endpoint;
import io.hocket.mpi.Topology;

/// A communicator whose ranks lie on a grid, numbered with the last axis running fastest.
public class Cartcomm extends Intracomm {
    private final Topology.Cartesian grid;

    Cartcomm(Endpoint endpoint, Topology.Cartesian grid) {
        super(endpoint);
        this.grid = grid;
    }

    @Override
    public Object clone() throws MPIException {
        return new Cartcomm(duplicate(), grid);
    }

    /// Returns the rank at these coordinates, which wrap around on a periodic axis.
    public int Rank(int[] coords) throws MPIException {
        try {
            return grid.rankAt(coords);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns a rank's coordinates.
    public int[] Coords(int rank) throws MPIException {
        try {
            return grid.coordinates(rank);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns this rank's neighbours when all data moves `disp` steps along the axis `direction`.
    public ShiftParms Shift(int direction, int disp) throws MPIException {
        try {
            return new ShiftParms(grid.shift(Rank(), direction, disp));
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns the grid through this rank that has only the marked axes. Collective.
    public Cartcomm Sub(boolean[] remainDims) throws MPIException {
        try {
            Topology.Cartesian kept = grid.keeping(remainDims);
            return new Cartcomm(grid.split(endpoint(), remainDims), kept);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns this process's rank in such a grid, which is its present one, or [MPI#UNDEFINED].
    public int Map(int[] dims, boolean[] periods) throws MPIException {
        return rankAmong(
                MPIException.around(() -> Topology.Cartesian.of(dims, periods)).nodes());
    }

    /// Returns the grid's shape, and this rank's coordinates.
    public CartParms Get() throws MPIException {
        return new CartParms(grid.dimensions(), grid.periodic(), Coords(Rank()));
    }

    @Override
    public int Topo_test() throws MPIException {
        return MPI.CART;
    }

    /// Fills in the zeros among `dims`, as evenly as possible, so that their product is `nnodes`.
    public static void Dims_create(int nnodes, int[] dims) throws MPIException {
        try {
            Topology.Cartesian.fillIn(nnodes, dims);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }
}
