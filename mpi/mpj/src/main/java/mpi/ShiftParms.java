package mpi;

import io.hocket.Grid;

/// The two neighbours of a shift. Beyond an edge, a neighbour is [MPI#PROC_NULL].
public class ShiftParms {
    /// The rank whose data arrives here.
    public int rank_source;
    /// The rank that this one's data goes to.
    public int rank_dest;

    ShiftParms(Grid.Shift shift) {
        rank_source = shift.source() < 0 ? MPI.PROC_NULL : shift.source();
        rank_dest = shift.destination() < 0 ? MPI.PROC_NULL : shift.destination();
    }
}
