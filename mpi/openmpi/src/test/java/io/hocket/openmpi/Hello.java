package io.hocket.openmpi;

import java.nio.file.Path;
import java.util.List;
import mpi.Intercomm;
import mpi.MPI;
import mpi.MPIException;

/// Says where it runs: to its parents if it has any, and else on both streams.
public final class Hello {
    private Hello() {}

    public static void main(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        String line = "%d of %d, program %s, %s, %s, %s"
                .formatted(
                        MPI.COMM_WORLD.getRank(),
                        MPI.COMM_WORLD.getSize(),
                        MPI.COMM_WORLD.getAttr(MPI.APPNUM),
                        System.getenv("GREETING"),
                        Path.of("").toAbsolutePath().getFileName(),
                        List.of(arguments));
        Intercomm parent = Intercomm.getParent();
        if (parent.isNull()) {
            System.out.println(line);
            System.err.println("done");
        } else {
            parent.send(line.toCharArray(), line.length(), MPI.CHAR, 1, 0);
            parent.disconnect();
        }
        MPI.Finalize();
    }
}
