package io.hocket.mpj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import mpi.Cartcomm;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.Status;
import mpi.User_function;

/// A program of three ranks that checks this dialect. `DialectsTest` runs it.
public record Checks(Intracomm world, int rank, int next, int previous) {
    private static final class Join extends User_function {
        @Override
        public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
            for (int i = 0; i < count; i++) {
                if (inOut instanceof String[] words)
                    words[inOutOffset + i] = ((String[]) in)[inOffset + i] + words[inOutOffset + i];
                else
                    ((long[]) inOut)[inOutOffset + i] =
                            Long.parseLong(((long[]) in)[inOffset + i] + "" + ((long[]) inOut)[inOutOffset + i]);
            }
        }
    }

    public static void main(String[] arguments) {
        MPI.Init(arguments);
        MPI.Finalize();
        assertThat(MPI.Initialized()).isFalse();
        MPI.Init(arguments);
        int rank = MPI.COMM_WORLD.Rank();
        Checks checks = new Checks(MPI.COMM_WORLD, rank, (rank + 1) % 3, (rank + 2) % 3);
        checks.messages();
        checks.objects();
        checks.packing();
        checks.collectives();
        checks.communicators();
        MPI.Finalize();
        System.out.println("checked");
    }

    private void messages() {
        Datatype everyOther = Datatype.Struct(new int[] {1, 1}, new int[] {0, 2}, new Datatype[] {MPI.INT, MPI.UB});
        int[] in = new int[5];
        Status status = world.Sendrecv(
                new int[] {9, rank, 9, 4}, 1, 2, everyOther, next, 6, in, 2, 3, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        assertThat(in).containsExactly(0, 0, previous, 4, 0);
        assertThat(List.of(status.source, status.tag, status.count, status.Get_count(everyOther)))
                .containsExactly(previous, 6, 2, 2);
        assertThat(world.Recv(in, 0, 1, MPI.INT, MPI.PROC_NULL, 0).source).isEqualTo(MPI.PROC_NULL);

        Request never = world.Irecv(in, 0, 1, MPI.INT, MPI.ANY_SOURCE, 7);
        never.Cancel();
        assertThat(never.Wait().Test_cancelled()).isTrue();
        assertThat(Request.Testsome(new Request[] {never})).isEmpty();
        assertThatThrownBy(() -> world.Send(in, 4, 2, MPI.INT, next, 0))
                .isInstanceOf(MPIException.class)
                .hasMessageContaining("which has 20");
        world.Barrier();
    }

    private void objects() {
        for (int length : new int[] {1, 200_000}) { // The second is only announced until it is received.
            Request send =
                    world.Isend(new Object[] {null, "from " + rank, new byte[length]}, 1, 2, MPI.OBJECT, next, 1);
            Object[] in = new Object[world.Probe(previous, 1).Get_count(MPI.OBJECT)];
            Request[] both = {null, send, world.Irecv(in, 0, in.length, MPI.OBJECT, previous, 1)};
            assertThat(List.of(Request.Waitany(both).index, Request.Waitany(both).index))
                    .containsExactlyInAnyOrder(1, 2);
            assertThat(in).containsExactly("from " + previous, new byte[length]);
        }
        assertThatThrownBy(() -> world.Send(new Object[] {new Object()}, 0, 1, MPI.OBJECT, next, 1))
                .hasMessageContaining("NotSerializableException");
        assertThatThrownBy(() -> world.Sendrecv(
                        new int[1], 0, 1, MPI.INT, next, 1, new Object[1], 0, 1, MPI.OBJECT, previous, 1))
                .hasMessageContaining("has INT elements");
    }

    private void packing() {
        mpjbuf.Buffer buffer = new mpjbuf.Buffer(4);
        int position = world.Pack(new String[] {"rank " + rank}, 0, 1, MPI.OBJECT, buffer, 0);
        position = world.Pack(new double[] {0, rank}, 1, 1, MPI.DOUBLE, buffer, position);
        world.Sendrecv_replace(buffer, 0, position, MPI.PACKED, next, 2, previous, 2);
        String[] word = new String[1];
        double[] number = new double[1];
        world.Unpack(buffer, world.Unpack(buffer, 0, word, 0, 1, MPI.OBJECT), number, 0, 1, MPI.DOUBLE);
        assertThat(word[0] + " " + number[0]).isEqualTo("rank " + previous + " " + (double) previous);
    }

    private void collectives() {
        int[] same = {0, 1, 2, 3};
        world.Scatter(same, 1, 1, MPI.INT, same, 0, 1, MPI.INT, 1);
        assertThat(same[0]).isEqualTo(rank + 1);
        float[] best = new float[2];
        world.Allreduce(new float[] {rank % 2, rank}, 0, best, 0, 1, MPI.FLOAT2, MPI.MAXLOC);
        assertThat(best).containsExactly(1, 1);

        Op join = new Op(new Join(), false);
        long[] digits = new long[2];
        world.Allreduce(new long[] {rank + 1}, 0, digits, 1, 1, MPI.LONG, join);
        assertThat(digits).containsExactly(0, 123);
        String[] own = {"a" + rank, "b" + rank, "c" + rank};
        String[] words = new String[3];
        assertThatThrownBy(() -> world.Gather(own, 0, 1, MPI.OBJECT, words, 0, 1, MPI.OBJECT, next))
                .hasMessageContaining("the ranks disagree");
        world.Scan(own, 0, words, 0, 1, MPI.OBJECT, join);
        world.Allreduce(own, 1, words, 1, 1, MPI.OBJECT, join);
        world.Reduce_scatter(own, 0, words, 2, new int[] {1, 1, 1}, MPI.OBJECT, join);
        assertThat(words).containsExactly("a0a1a2".substring(0, 2 * rank + 2), "b0b1b2", "x0x1x2".replace('x', (char)
                        ('a' + rank)));
        world.Alltoall(own, 0, 1, MPI.OBJECT, words, 0, 1, MPI.OBJECT);
        assertThat(String.join("", words)).isEqualTo("x0x1x2".replace('x', (char) ('a' + rank)));
    }

    private void communicators() {
        Cartcomm line = world.Create_cart(new int[] {2}, new boolean[] {false}, false);
        if (rank == 2) assertThat(line).isNull();
        else assertThat(line.Shift(0, 1).rank_dest).isEqualTo(rank == 0 ? 1 : MPI.PROC_NULL);
        Intercomm inter = world.Create_intercomm(world.Split(rank / 2, 0), 0, rank == 2 ? 0 : 2, 3);
        assertThat(inter.Merge(rank < 2).Rank()).isEqualTo(next);
    }
}
