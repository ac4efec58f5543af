package mpi;

import io.hocket.mpi.Endpoint;
import io.hocket.mpi.Topology;
import org.jspecify.annotations.Nullable;

/// A communicator whose ranks lie on a grid, numbered with the last axis running fastest.
public final class CartComm extends Intracomm {
    CartComm(@Nullable Endpoint endpoint, Errhandler errhandler, @Nullable Topology topology) {
        super(endpoint, errhandler);
        this.topology = topology;
    }

    @Override
    CartComm blank() {
        return new CartComm(null, errhandler, topology);
    }

    @Override
    public CartComm clone() {
        return (CartComm) super.clone();
    }

    @Override
    public CartComm dup() throws MPIException {
        return (CartComm) super.dup();
    }

    @Override
    public CartComm iDup() throws MPIException {
        return (CartComm) super.iDup();
    }

    @Override
    public CartComm dupWithInfo(@Nullable Info info) throws MPIException {
        return (CartComm) super.dupWithInfo(info);
    }

    /// Returns the grid's shape, and this rank's coordinates.
    public CartParms getTopo() throws MPIException {
        return errhandler.call(() -> new CartParms(
                grid().dimensions(),
                grid().periodic(),
                grid().coordinates(endpoint().rank())));
    }

    /// Returns the rank at these coordinates, which wrap around on a periodic axis.
    public int getRank(int[] coords) throws MPIException {
        return errhandler.call(() -> grid().rankAt(coords));
    }

    /// Returns a rank's coordinates.
    public int[] getCoords(int rank) throws MPIException {
        return errhandler.call(() -> grid().coordinates(rank));
    }

    /// Returns this rank's neighbours when all data moves `disp` steps along the axis `direction`.
    public ShiftParms shift(int direction, int disp) throws MPIException {
        return new ShiftParms(errhandler.call(() -> grid().shift(endpoint().rank(), direction, disp)));
    }

    /// Returns the grid through this rank that has only the marked axes. Collective.
    public CartComm sub(boolean[] remainDims) throws MPIException {
        return errhandler.call(() -> {
            Topology kept = grid().keeping(remainDims);
            return new CartComm(grid().split(endpoint(), remainDims), errhandler, kept);
        });
    }

    /// Returns this process's rank in such a grid, which is its present one, or [MPI#UNDEFINED].
    public int map(int[] dims, boolean[] periods) throws MPIException {
        return rankAmong(
                errhandler.call(() -> Topology.Cartesian.of(dims, periods)).nodes());
    }

    /// Fills in the zeros among `dims`, as evenly as possible, so that their product is `nnodes`.
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        Errhandler.general().run(() -> Topology.Cartesian.fillIn(nnodes, dims));
    }

    private Topology.Cartesian grid() {
        return topology(Topology.Cartesian.class);
    }
}
