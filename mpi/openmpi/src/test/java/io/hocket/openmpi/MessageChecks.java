package io.hocket.openmpi;

import static io.hocket.openmpi.Checks.WORLD;
import static io.hocket.openmpi.Checks.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.Struct;

/// Messages round the ring of ranks, with their buffers, datatypes and requests.
record MessageChecks(int rank) {
    private static final class Particle extends Struct {
        final int kind = addShort();
        final int position = setOffset(8).addDouble(2);

        @Override
        protected Fields newData() {
            return new Fields();
        }

        final class Fields extends Struct.Data {
            void set(int value) {
                putShort(kind, (short) value);
                putDouble(position, 1, value / 2.0);
            }

            double sum() {
                return getShort(kind) + getDouble(position, 1);
            }
        }
    }

    void run() throws MPIException {
        buffersAndTypes();
        derivedTypes();
        requests();
        matchedProbes();
        errors();
    }

    private int next() {
        return (rank + 1) % 3;
    }

    private int previous() {
        return (rank + 2) % 3;
    }

    private Status pass(Object out, int outCount, Datatype outType, Object in, int inCount, Datatype inType)
            throws MPIException {
        return WORLD.sendRecv(out, outCount, outType, next(), 0, in, inCount, inType, previous(), 0);
    }

    private void buffersAndTypes() throws MPIException {
        IntBuffer positioned = MPI.newIntBuffer(2).put(rank).put(7);
        byte[] packed = new byte[8];
        assertThat(pass(positioned, 2, MPI.INT, packed, 8, MPI.PACKED).getCount(MPI.INT))
                .isEqualTo(2);
        assertThat(positioned.position()).isEqualTo(2);
        int[] ints = new int[4];
        assertThat(WORLD.unpack(packed, 0, MPI.slice(ints, 1), 2, MPI.INT)).isEqualTo(8);
        assertThat(ints).containsExactly(0, previous(), 7, 0);
        pass(packed, 8, MPI.BYTE, ints, 4, MPI.INT);
        assertThat(ints).containsExactly(next(), 7, 7, 0);

        boolean[] flags = {rank == 0, true};
        WORLD.sendRecvReplace(flags, 2, MPI.BOOLEAN, next(), 0, previous(), 0);
        assertThat(flags).containsExactly(rank == 1, true);
    }

    private void derivedTypes() throws MPIException {
        int rows = 40_000; // More than goes in one frame, or without a receive.
        Datatype column = Datatype.createResized(Datatype.createVector(rows, 1, 2, MPI.DOUBLE), 0, Double.BYTES);
        assertThat(List.of(column.getExtent(), column.getSize())).containsExactly(1, rows);
        double[] matrix =
                IntStream.range(0, 2 * rows).mapToDouble(i -> i + rank).toArray();
        pass(matrix, 1, column, MPI.slice(matrix, 1), 1, column);
        assertThat(IntStream.range(0, rows))
                .allMatch(row -> matrix[2 * row] == 2 * row + rank && matrix[2 * row + 1] == 2 * row + previous());

        ShortBuffer direct = MPI.newShortBuffer(4).put(new short[] {1, 2, 3, 4});
        short[] reversed = new short[4];
        pass(MPI.slice(direct, 3), 1, Datatype.createVector(4, 1, -1, MPI.SHORT), reversed, 4, MPI.SHORT);
        assertThat(reversed).containsExactly(4, 3, 2, 1);

        Particle particle = new Particle();
        byte[] out = new byte[2 * particle.getExtent()];
        ByteBuffer in = MPI.newByteBuffer(out.length);
        particle.<Particle.Fields>getData(out, 1).set(2 * rank);
        assertThat(pass(out, 2, particle.getType(), in, 2, particle.getType()).getElements(particle.getType()))
                .isEqualTo(6);
        assertThat(particle.<Particle.Fields>getData(in, 1).sum()).isEqualTo(3.0 * previous());
    }

    private void requests() throws MPIException {
        long[] out = {rank};
        long[] in = new long[1];
        Prequest[] both = {WORLD.recvInit(in, 1, MPI.LONG, previous(), 1), WORLD.sSendInit(out, 1, MPI.LONG, next(), 1)
        };
        for (int round = 0; round < 3; round++, out[0] += 10) {
            Prequest.startAll(both);
            assertThat(List.of(Request.waitAny(both), Request.waitAny(both))).containsExactlyInAnyOrder(0, 1);
            assertThat(Request.waitAny(both)).isEqualTo(MPI.UNDEFINED);
            assertThat(in[0]).isEqualTo(previous() + 10L * round);
        }

        int[] large = new int[100_000];
        Arrays.fill(large, rank);
        WORLD.bSend(large, large.length, MPI.INT, next(), 2);
        Arrays.fill(large, -1);
        Request[] mixed = {
            WORLD.iRecv(large, large.length, MPI.INT, MPI.ANY_SOURCE, 2), WORLD.iBarrier(), MPI.REQUEST_NULL
        };
        int finished = 0;
        for (int[] some; (some = Request.waitSome(mixed)) != null; ) finished += some.length;
        assertThat(finished).isEqualTo(2);
        assertThat(Arrays.stream(large).distinct()).containsExactly(previous());

        Request never = WORLD.iRecv(in, 1, MPI.LONG, MPI.ANY_SOURCE, 3);
        assertThat(never.testStatus()).isNull();
        never.cancel();
        assertThat(never.waitStatus().isCancelled()).isTrue();
        assertThat(never.isNull()).isTrue();
    }

    private void matchedProbes() throws MPIException {
        for (int value = 1; value <= 2; value++) WORLD.send(new int[] {value}, 1, MPI.INT, next(), 4);
        Message first = new Message();
        assertThat(first.mProbe(MPI.ANY_SOURCE, 4, WORLD).getSource()).isEqualTo(previous());
        int[] values = new int[2];
        WORLD.recv(MPI.slice(values, 1), 1, MPI.INT, previous(), 4);
        assertThat(new Message().imProbe(previous(), 4, WORLD)).isNull();
        first.mRecv(values, 1, MPI.INT);
        assertThat(values).containsExactly(1, 2);
    }

    private void errors() throws MPIException {
        int[] two = new int[2];
        fails(MPI.ERR_RANK, () -> WORLD.send(two, 1, MPI.INT, 3, 0));
        fails(MPI.ERR_TAG, () -> WORLD.send(two, 1, MPI.INT, 0, -5));
        fails(MPI.ERR_COUNT, () -> WORLD.send(two, -1, MPI.INT, 0, 0));
        fails(MPI.ERR_BUFFER, () -> WORLD.send(two, 3, MPI.INT, 0, 0));
        fails(MPI.ERR_TRUNCATE, () -> pass(two, 2, MPI.INT, new int[1], 1, MPI.INT));
        fails(MPI.ERR_TYPE, () -> pass(two, 2, MPI.INT, new float[2], 2, MPI.FLOAT));
        fails(MPI.ERR_KEYVAL, () -> WORLD.getAttr(MPI.KEYVAL_INVALID));
        WORLD.barrier();
    }
}
