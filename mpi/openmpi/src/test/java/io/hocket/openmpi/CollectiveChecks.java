package io.hocket.openmpi;

import static io.hocket.openmpi.Checks.WORLD;
import static io.hocket.openmpi.Checks.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import mpi.Datatype;
import mpi.DoubleInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;

/// What MPI's collectives allow and the engine's do not.
record CollectiveChecks(int rank) {
    /// Appends decimal digits, so that the order shows.
    private static final Op APPEND = new Op(
            new UserFunction() {
                @Override
                public void call(Object in, Object inOut, int count, Datatype type) throws MPIException {
                    for (int i = 0; i < count * type.getExtent(); i++) {
                        int[] right = (int[]) inOut;
                        right[i] = Integer.parseInt(((int[]) in)[i] + "" + right[i]);
                    }
                }
            },
            false);

    void run() throws MPIException {
        moves();
        reductions();
    }

    private void moves() throws MPIException {
        int[] matrix = new int[6];
        Datatype column = Datatype.createResized(Datatype.createVector(2, 1, 3, MPI.INT), 0, Integer.BYTES);
        WORLD.allGather(new int[] {rank, 10 + rank}, 2, MPI.INT, matrix, 1, column);
        assertThat(matrix).containsExactly(0, 1, 2, 10, 11, 12);

        long[] word = {rank};
        if (rank == 1) WORLD.bcast(word, 8, MPI.BYTE, 1);
        else WORLD.bcast(word, 1, MPI.LONG, 1);
        assertThat(word).containsExactly(1);

        char[] text = (rank == 2 ? "ab" : "----").toCharArray();
        WORLD.bcast(text, text.length, MPI.CHAR, 2);
        assertThat(new String(text)).isEqualTo(rank == 2 ? "ab" : "ab--");

        boolean[] flags = new boolean[3];
        WORLD.allGather(new byte[] {(byte) (rank % 2)}, 1, MPI.BYTE, flags, 1, MPI.BOOLEAN);
        assertThat(flags).containsExactly(false, true, false);

        int[] roomy = new int[6];
        WORLD.iAllGatherv(new int[] {7, 8}, rank, MPI.INT, roomy, new int[] {2, 2, 2}, new int[] {4, 2, 0}, MPI.INT)
                .waitFor();
        assertThat(roomy).containsExactly(7, 8, 7, 0, 0, 0);

        int[] same = {10 * rank, 10 * rank + 1, 10 * rank + 2};
        int[] ones = {1, 1, 1};
        Datatype[] types = {MPI.INT, MPI.INT, MPI.INT};
        WORLD.allToAllw(same, ones, new int[] {0, 4, 8}, types, same, ones, new int[] {8, 4, 0}, types);
        assertThat(same).containsExactly(20 + rank, 10 + rank, rank);

        int[] dealt = {rank == 2 ? 5 : 0, 6, 7};
        WORLD.scatter(dealt, 1, MPI.INT, 2);
        assertThat(dealt[0]).isEqualTo(rank == 2 ? 5 : 5 + rank);
        fails(MPI.ERR_ROOT, () -> WORLD.bcast(dealt, 1, MPI.INT, 3));
    }

    private void reductions() throws MPIException {
        // One operation in two calls at once; the second has items too large for the engine's operations.
        int[] small = {rank + 1};
        int[] large = new int[1200];
        Arrays.fill(large, rank + 1);
        Request.waitAll(new Request[] {
            WORLD.iAllReduce(small, 1, MPI.INT, APPEND),
            WORLD.iScan(large, 2, Datatype.createContiguous(600, MPI.INT), APPEND)
        });
        assertThat(small).containsExactly(123);
        assertThat(Arrays.stream(large).distinct())
                .containsExactly(List.of(1, 12, 123).get(rank));

        int[] parts = {1, 2, 3, 4};
        WORLD.reduceScatter(parts, new int[] {1, 2, 1}, MPI.INT, MPI.SUM);
        assertThat(parts[0]).isEqualTo(List.of(3, 6, 12).get(rank));

        byte[] pairs = new byte[2 * MPI.DOUBLE_INT.getExtent()];
        DoubleInt.Data second = MPI.doubleInt.getData(pairs, 1);
        second.putValue(rank == 0 ? 1 : 2.5);
        second.putIndex(rank);
        WORLD.allReduce(pairs, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
        assertThat(second.getValue()).isEqualTo(2.5);
        assertThat(second.getIndex()).isEqualTo(1);

        double[] complex = {1, 1};
        WORLD.allReduce(complex, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
        assertThat(complex).containsExactly(-2, 2);

        fails(MPI.ERR_OP, () -> WORLD.allReduce(complex, 1, MPI.DOUBLE, MPI.BAND));
        fails(MPI.ERR_BUFFER, () -> WORLD.allReduce(ByteBuffer.allocateDirect(4).asIntBuffer(), 1, MPI.INT, MPI.SUM));
    }
}
