package io.hocket.mpj;

import java.util.List;
import mpi.MPI;

/// Prints the arguments of `main` and those that `MPI.Init` leaves, and exits as many of MPJ Express's programs do.
public final class Hello {
    private Hello() {}

    public static void main(String[] arguments) {
        String[] own = MPI.Init(arguments);
        System.out.println(MPI.COMM_WORLD.Rank() + " " + List.of(arguments) + " " + List.of(own));
        MPI.Finalize();
        System.exit(0);
    }
}
