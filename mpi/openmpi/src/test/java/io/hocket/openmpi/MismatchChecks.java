package io.hocket.openmpi;

import static io.hocket.openmpi.Checks.WORLD;
import static io.hocket.openmpi.Checks.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import mpi.CartComm;
import mpi.Intercomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/// Ranks in different collectives. Left to their messages, these would hang, or give one call's data to another.
record MismatchChecks(int rank) {
    private static final int[] ONES = {1, 1, 1};
    private static final int[] PLACES = {0, 1, 2};
    private static final int[] STRAY = {-1, -1, -1};

    void run() throws MPIException {
        blocking();
        started();
        neighbours();
        twoGroups();
        unequalCounts();
    }

    /// Every rank must fail, and the very next call must work.
    private void disagree(ThrowingCallable call) throws MPIException {
        assertThatThrownBy(call).isInstanceOf(MPIException.class).hasMessageContaining("the ranks disagree");
        int[] all = new int[3];
        WORLD.iAllGatherv(new int[] {rank}, 1, MPI.INT, all, ONES, PLACES, MPI.INT)
                .waitFor();
        assertThat(all).containsExactly(0, 1, 2);
    }

    private void blocking() throws MPIException {
        int[] all = new int[3];
        disagree(() -> WORLD.gatherv(STRAY, 1, MPI.INT, all, ONES, PLACES, MPI.INT, (rank + 1) % 3));
        disagree(() -> WORLD.scatterv(STRAY, ONES, PLACES, MPI.INT, all, 1, MPI.INT, (rank + 1) % 3));
        disagree(() -> {
            if (rank == 0) WORLD.allGatherv(STRAY, 1, MPI.INT, all, ONES, PLACES, MPI.INT);
            else WORLD.allToAllv(STRAY, ONES, PLACES, MPI.INT, all, ONES, PLACES, MPI.INT);
        });
        disagree(() -> WORLD.bcast(all, 1, MPI.INT, rank));
    }

    private void started() throws MPIException {
        int[] all = new int[3];
        disagree(() -> WORLD.iGatherv(STRAY, 1, MPI.INT, all, ONES, PLACES, MPI.INT, (rank + 1) % 3)
                .waitFor());
        disagree(() -> {
            Request call = rank == 0
                    ? WORLD.iBarrier()
                    : WORLD.iAllToAllv(STRAY, ONES, PLACES, MPI.INT, all, ONES, PLACES, MPI.INT);
            Request.waitAny(new Request[] {call});
        });
        // This message is too large to leave without a receive.
        int[] large = new int[100_000];
        disagree(() -> {
            Request call = WORLD.iGatherv(large, large.length, MPI.INT, (rank + 1) % 3);
            while (!call.test()) Thread.onSpinWait();
        });
    }

    private void neighbours() throws MPIException {
        CartComm ring = WORLD.createCart(new int[] {3}, new boolean[] {true}, false);
        int[] got = new int[2];
        disagree(() -> {
            if (rank == 0) ring.allReduce(new int[1], 1, MPI.INT, MPI.SUM);
            else ring.neighborAllGather(STRAY, 1, MPI.INT, got, 1, MPI.INT);
        });
        disagree(() -> {
            if (rank == 1) ring.neighborAllToAll(STRAY, 1, MPI.INT, got, 1, MPI.INT);
            else ring.iNeighborAllGather(STRAY, 1, MPI.INT, got, 1, MPI.INT).waitFor();
        });
        ring.neighborAllGather(new int[] {rank}, 1, MPI.INT, got, 1, MPI.INT);
        assertThat(got).containsExactly((rank + 2) % 3, (rank + 1) % 3);
    }

    /// Rank 1 is one group, and ranks 0 and 2 are the other.
    private void twoGroups() throws MPIException {
        boolean alone = rank == 1;
        Intercomm inter = WORLD.createIntercomm(WORLD.split(rank % 2, 0), 0, alone ? 0 : 1, 4);
        int[] got = new int[2];
        int fromRank2 = alone ? 1 : rank == 2 ? MPI.ROOT : MPI.PROC_NULL;
        int toRank1 = alone ? MPI.ROOT : 0;
        disagree(() -> inter.bcast(STRAY.clone(), 1, MPI.INT, alone ? 0 : fromRank2));
        disagree(() ->
                inter.iBcast(STRAY.clone(), 1, MPI.INT, alone ? 0 : MPI.ROOT).waitFor());
        disagree(() -> inter.bcast(got, 1, MPI.INT, 0));
        disagree(() -> {
            if (alone) inter.gather(STRAY, 1, MPI.INT, got, 1, MPI.INT, toRank1);
            else inter.bcast(got, 1, MPI.INT, toRank1);
        });
        disagree(() -> inter.reduce(STRAY, got, rank == 2 ? 1 : 2, MPI.INT, MPI.SUM, toRank1));
        disagree(() -> inter.iAllReduce(STRAY, got, 1, MPI.INT, alone ? MPI.MAX : MPI.SUM)
                .waitFor());
        got[0] = rank;
        inter.bcast(got, 1, MPI.INT, fromRank2);
        assertThat(got[0]).isEqualTo(rank == 0 ? 0 : 2);
    }

    /// Ranks repeat a call whose counts differ, but only if all of them will.
    private void unequalCounts() throws MPIException {
        int[] got = new int[6];
        disagree(() -> {
            if (rank == 2) WORLD.barrier();
            else WORLD.bcast(got, 1 + rank, MPI.INT, 0);
        });
        disagree(() -> {
            if (rank == 2) WORLD.iBcast(got, 2, MPI.INT, 0).waitFor();
            else WORLD.bcast(got, 1, MPI.INT, 0);
        });
        WORLD.gather(new int[] {rank + 1}, 1, MPI.INT, got, 2, MPI.INT, 1);
        if (rank == 1) assertThat(got).containsExactly(1, 0, 2, 0, 3, 0);
        WORLD.gather(new int[] {7, 8}, rank, MPI.INT, got, 2, MPI.INT, 1);
        if (rank == 1) assertThat(got).containsExactly(1, 0, 7, 0, 7, 8);
        for (int count : new int[] {2, rank == 0 ? 2 : 1}) {
            int[] own = {-1, -1};
            WORLD.scatter(PLACES, 1, MPI.INT, own, count, MPI.INT, 0);
            assertThat(own).containsExactly(rank, -1);
        }
        if (rank == 0) fails(MPI.ERR_TRUNCATE, () -> WORLD.gather(STRAY, 2, MPI.INT, got, 1, MPI.INT, 0));
        else WORLD.gather(STRAY, 2, MPI.INT, null, 0, MPI.INT, 0);
    }
}
