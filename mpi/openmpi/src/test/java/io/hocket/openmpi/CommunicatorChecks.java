package io.hocket.openmpi;

import static io.hocket.openmpi.Checks.WORLD;
import static io.hocket.openmpi.Checks.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import mpi.CartComm;
import mpi.Comm;
import mpi.GraphComm;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/// The making of communicators, topologies, two groups, and spawning.
record CommunicatorChecks(int rank) {
    void run() throws MPIException {
        duplicates();
        neighbours();
        badTopologies();
        twoGroups();
        fails(MPI.ERR_PORT, () -> WORLD.connect("nonsense", 1));
        fails(MPI.ERR_PORT, () -> WORLD.accept("nonsense", 1));
        spawnHello("/no/such/bin/java", "-ea");
    }

    private void duplicates() throws MPIException {
        int key = Comm.createKeyval();
        WORLD.setAttr(key, "kept");
        // Rank 1 comes to the call only after rank 0 has returned from it.
        if (rank == 1) WORLD.recv(null, 0, MPI.BYTE, 0, 0);
        Intracomm copy = WORLD.iDup();
        if (rank == 0) WORLD.send(null, 0, MPI.BYTE, 1, 0);
        copy.getRequest().waitFor();
        assertThat(Comm.compare(copy, WORLD)).isEqualTo(MPI.CONGRUENT);
        assertThat(copy.getAttr(key)).isEqualTo("kept");
        assertThat(copy.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
        copy.free();
        assertThat(copy.isNull()).isTrue();

        if (rank == 1) return;
        Intracomm ends = WORLD.createGroup(WORLD.getGroup().incl(new int[] {2, 0}), 5);
        int[] ranks = new int[2];
        ends.allGather(new int[] {rank}, 1, MPI.INT, ranks, 1, MPI.INT);
        assertThat(ranks).containsExactly(2, 0);
    }

    private void neighbours() throws MPIException {
        CartComm ring = WORLD.createCart(new int[] {2, 1}, new boolean[] {true, false}, false);
        assertThat(ring.isNull()).isEqualTo(rank == 2);
        if (rank < 2) {
            int[] got = {-1, -1, -1, -1};
            ring.neighborAllToAll(new int[] {10 * rank, 10 * rank + 1, 0, 0}, 1, MPI.INT, got, 1, MPI.INT);
            assertThat(got).containsExactly(10 * (1 - rank) + 1, 10 * (1 - rank), -1, -1);
        }

        int[] sources = rank == 1 ? new int[] {0, 1} : new int[0];
        GraphComm star = WORLD.createDistGraph(sources, new int[] {1, 1}, new int[] {2, 2}, MPI.INFO_NULL, false);
        assertThat(star.getDistGraphNeighbors().getInDegree()).isEqualTo(rank == 2 ? 2 : 0);
        int[] got = new int[2];
        star.iNeighborAllGather(new int[] {rank + 5}, 1, MPI.INT, got, 1, MPI.INT)
                .waitFor();
        assertThat(got).containsExactly(rank == 2 ? new int[] {5, 6} : new int[2]);
    }

    private void badTopologies() throws MPIException {
        int[] none = {};
        fails(MPI.ERR_OTHER, () -> WORLD.createCart(new int[] {3}, new boolean[] {rank == 0}, false));
        fails(MPI.ERR_OTHER, () -> WORLD.createGraph(new int[] {1, 1, 1}, new int[] {rank}, false));
        fails(
                MPI.ERR_ARG,
                () -> WORLD.createDistGraph(new int[] {0, 1}, new int[] {1, -1}, none, MPI.INFO_NULL, false));
        fails(
                MPI.ERR_TOPOLOGY,
                () -> WORLD.createDistGraphAdjacent(rank == 2 ? new int[] {0} : none, none, MPI.INFO_NULL, false));
        GraphComm oneWay = WORLD.createGraph(new int[] {1, 1, 1}, new int[] {1}, false);
        fails(MPI.ERR_TOPOLOGY, () -> oneWay.neighborAllGather(new int[1], 1, MPI.INT, new int[1], 1, MPI.INT));
    }

    private void twoGroups() throws MPIException {
        boolean alone = rank == 1;
        Intercomm made = WORLD.createIntercomm(WORLD.split(rank % 2, 0), 0, alone ? 0 : 1, 9);
        Intercomm inter = made.dup();
        made.free();
        assertThat(inter.getRemoteSize()).isEqualTo(alone ? 2 : 1);
        int[] sum = new int[1];
        inter.iAllReduce(new int[] {rank + 1}, sum, 1, MPI.INT, MPI.SUM).waitFor();
        assertThat(sum).containsExactly(alone ? 4 : 2);
        int[] value = {rank};
        inter.bcast(value, 1, MPI.INT, alone ? 1 : rank == 2 ? MPI.ROOT : MPI.PROC_NULL);
        assertThat(value).containsExactly(rank == 0 ? 0 : 2);
        int[] gathered = new int[2];
        inter.gather(new int[] {rank + 1}, 1, MPI.INT, gathered, 1, MPI.INT, alone ? MPI.ROOT : 0);
        assertThat(gathered).containsExactly(alone ? new int[] {1, 3} : new int[2]);
        assertThat(inter.merge(!alone).getRank()).isEqualTo(List.of(1, 0, 2).get(rank));
    }

    void spawnScript(String hocket) throws MPIException {
        spawnHello(hocket, "java", "-cp", System.getProperty("java.class.path"));
        fails(MPI.ERR_SPAWN, () -> WORLD.spawn("false", null, 1, MPI.INFO_NULL, 0, null));
    }

    private void spawnHello(String command, String... options) throws MPIException {
        Info info = new Info();
        info.set("env", "GREETING=hi");
        String[] arguments = Stream.concat(Stream.of(options), Stream.of(Hello.class.getName(), "two words"))
                .toArray(String[]::new);
        Intercomm child = WORLD.spawn(command, rank == 1 ? arguments : null, 1, info, 1, null);
        if (rank == 1) {
            char[] line = new char[200];
            Status status = child.recv(line, line.length, MPI.CHAR, 0, 0);
            assertThat(new String(line, 0, status.getCount(MPI.CHAR)))
                    .startsWith("0 of 1, program 0, hi,")
                    .endsWith("[two words]");
        }
        child.disconnect();
    }
}
