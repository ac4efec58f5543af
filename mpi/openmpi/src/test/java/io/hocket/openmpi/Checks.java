package io.hocket.openmpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/// A program of three ranks that checks this dialect. `DialectsTest` runs it, with a folder for its files and
/// perhaps the `hocket` script to spawn.
public final class Checks {
    static final Intracomm WORLD = MPI.COMM_WORLD;

    private Checks() {}

    public static void main(String[] arguments) throws Exception {
        assertThatThrownBy(WORLD::getRank).hasMessageContaining("MPI.Init has not been called");
        MPI.Init(arguments);
        WORLD.setErrhandler(MPI.ERRORS_RETURN);
        int rank = WORLD.getRank();
        assertThat(WORLD.getSize()).isEqualTo(3);
        new MessageChecks(rank).run();
        new CollectiveChecks(rank).run();
        new MismatchChecks(rank).run();
        new CommunicatorChecks(rank).run();
        if (arguments.length > 1) new CommunicatorChecks(rank).spawnScript(arguments[1]);
        new StorageChecks(rank, arguments[0] + "/file").run();
        MPI.Finalize();
        assertThatThrownBy(WORLD::barrier).hasMessageContaining("MPI.Finalize has been called");
        System.out.println("checked");
    }

    static void fails(int errorClass, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        MPIException.class,
                        e -> assertThat(e.getErrorClass()).as(e.getMessage()).isEqualTo(errorClass));
    }
}
