package io.hocket.openmpi;

import static io.hocket.openmpi.Checks.WORLD;
import static io.hocket.openmpi.Checks.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/// Windows and files.
record StorageChecks(int rank, String path) {
    void run() throws MPIException, IOException {
        IntBuffer own = MPI.newIntBuffer(8);
        window(new Win(own, 8, 1, MPI.INFO_NULL, WORLD), own);
        Win allocated = new Win(8, 1, MPI.INFO_NULL, WORLD, own, Win.FLAVOR_PRIVATE);
        window(allocated, ((ByteBuffer) allocated.getAttr(MPI.WIN_BASE)).asIntBuffer());
        file();
    }

    private static IntBuffer ints(int... values) {
        return IntBuffer.wrap(values);
    }

    private void window(Win win, IntBuffer own) throws MPIException {
        win.setErrhandler(MPI.ERRORS_RETURN);
        Datatype apart = Datatype.createVector(2, 1, 3, MPI.INT);
        win.put(ints(rank + 1, rank + 11), 2, MPI.INT, 0, rank, 1, apart);
        win.fence(0);
        win.accumulate(ints(100, 100), 2, MPI.INT, 0, 0, 1, apart, MPI.SUM);
        win.fence(0);
        IntBuffer all = IntBuffer.allocate(6);
        win.get(all, 6, MPI.INT, 0, 0, 6, MPI.INT);
        win.fence(0);
        assertThat(all.array()).containsExactly(301, 2, 3, 311, 12, 13);

        IntBuffer previous = MPI.newIntBuffer(1);
        win.lock(MPI.LOCK_SHARED, 1, 0);
        win.fetchAndOp(ints(1), previous, MPI.INT, 1, 6, MPI.SUM);
        win.unlock(1);
        int[] tickets = new int[3];
        WORLD.allGather(previous, 1, MPI.INT, tickets, 1, MPI.INT);
        assertThat(tickets).containsExactlyInAnyOrder(0, 1, 2);

        win.post(win.getGroup().incl(new int[] {(rank + 2) % 3}), 0);
        win.start(win.getGroup().incl(new int[] {(rank + 1) % 3}), 0);
        win.compareAndSwap(ints(rank + 50), ints(0), previous, MPI.INT, (rank + 1) % 3, 7);
        win.complete();
        win.waitFor();
        assertThat(own.get(7)).isEqualTo((rank + 2) % 3 + 50);

        fails(MPI.ERR_DISP, () -> win.put(ints(1), 1, MPI.INT, 0, 8, 1, MPI.INT));
        fails(MPI.ERR_RMA_SYNC, () -> win.unlock(0));
        win.free();
        fails(MPI.ERR_WIN, () -> win.flush(0));
    }

    private void file() throws MPIException, IOException {
        fails(MPI.ERR_NO_SUCH_FILE, () -> new File(WORLD, path, MPI.MODE_RDONLY));
        File file = new File(WORLD, path, MPI.MODE_RDWR | MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_DELETE_ON_CLOSE);
        file.setView(2L * rank, MPI.SHORT, Datatype.createResized(MPI.SHORT, 0, 6), "external32");
        file.writeAll(new short[] {(short) (rank + 1), (short) (rank + 4)}, 2, MPI.SHORT);
        assertThat(file.getByteOffset(file.getPosition())).isEqualTo(12 + 2 * rank);
        file.setView(0, MPI.BYTE, MPI.BYTE, "native");
        file.seekShared(0, MPI.SEEK_END);
        file.setAtomicity(true);
        file.writeOrdered(new byte[] {(byte) (rank + 7), (byte) (rank + 7)}, rank, MPI.BYTE);
        WORLD.barrier();
        assertThat(Files.readAllBytes(Path.of(path))).containsExactly(0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 8, 9, 9);
        assertThat(file.iReadAt(13, new byte[9], 9, MPI.BYTE).waitStatus().getCount(MPI.BYTE))
                .isEqualTo(2);
        file.setSize(4);
        assertThat(file.getSize()).isEqualTo(4);
        file.close();
        assertThat(Path.of(path)).doesNotExist();
        fails(MPI.ERR_FILE, file::getSize);
    }
}
