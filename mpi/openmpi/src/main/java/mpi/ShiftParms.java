package mpi;

import io.hocket.Grid;

/// The two neighbours of a shift. Beyond an edge, a neighbour is [MPI#PROC_NULL].
public final class ShiftParms {
    private final Grid.Shift shift;

    ShiftParms(Grid.Shift shift) {
        this.shift = shift;
    }

    /// Returns the rank whose data arrives here.
    public int getRankSource() {
        return shift.source();
    }

    /// Returns the rank that this one's data goes to.
    public int getRankDest() {
        return shift.destination();
    }
}
