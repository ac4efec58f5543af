package io.hocket.openmpi;

import mpi.MPI;
import mpi.MPIException;

/// Rank 1 ends the job, by an abort or by an error that is fatal, while the others wait for it.
public final class Ending {
    private Ending() {}

    public static void main(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        if (MPI.COMM_WORLD.getRank() == 1) {
            if (arguments[0].equals("abort")) MPI.COMM_WORLD.abort(42);
            MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 99, 0);
        }
        MPI.COMM_WORLD.barrier();
    }
}
