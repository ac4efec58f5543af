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
import mpi.Request;
import mpi.Win;

/// Windows and files.
record StorageChecks(int rank, String path) {
    // Open MPI has these classes only in C.
    private static final int RMA_RANGE = 68;
    private static final int RMA_ATTACH = 69;
    private static final int RMA_FLAVOR = 70;

    void run() throws MPIException, IOException {
        IntBuffer own = MPI.newIntBuffer(8);
        window(new Win(own, 8, 1, MPI.INFO_NULL, WORLD), own);
        Win allocated = new Win(8, 1, MPI.INFO_NULL, WORLD, own, Win.FLAVOR_PRIVATE);
        window(allocated, ((ByteBuffer) allocated.getAttr(MPI.WIN_BASE)).asIntBuffer());
        dynamicWindow(own);
        file();
        startedAccesses();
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
        fails(RMA_FLAVOR, () -> win.attach(own, 8));
        fails(MPI.ERR_RMA_SYNC, () -> win.unlock(0));
        win.free();
        fails(MPI.ERR_WIN, () -> win.flush(0));
    }

    private void dynamicWindow(IntBuffer own) throws MPIException {
        Win win = new Win(MPI.INFO_NULL, WORLD);
        win.setErrhandler(MPI.ERRORS_RETURN);
        win.attach(own, 8);
        fails(RMA_ATTACH, () -> win.attach(own, 8));
        win.fence(0);
        win.put(own, 0, MPI.INT, 0, 0, 0, MPI.INT);
        fails(RMA_RANGE, () -> win.get(own, 1, MPI.INT, 0, 0, 1, MPI.INT));
        fails(RMA_RANGE, () -> win.fetchAndOp(ints(1), own, MPI.INT, 0, 0, MPI.SUM));
        win.detach(own);
        fails(RMA_ATTACH, () -> win.detach(own));
        win.free();
    }

    /// Each rank starts its accesses only after the one before has returned from starting its own.
    private void startedAccesses() throws MPIException {
        File file = new File(WORLD, path + "2", MPI.MODE_RDWR | MPI.MODE_CREATE | MPI.MODE_DELETE_ON_CLOSE);
        file.setView(0, MPI.INT, MPI.INT, "native");
        file.setAtomicity(true);
        file.seek(6 + rank, MPI.SEEK_SET);
        if (rank > 0) WORLD.recv(null, 0, MPI.BYTE, rank - 1, 0);
        Request[] started = {
            file.iWriteShared(ints(rank), 1, MPI.INT),
            file.iWriteAtAll(3 + rank, ints(3 + rank), 1, MPI.INT),
            file.iWriteAll(ints(6 + rank), 1, MPI.INT)
        };
        if (rank < 2) WORLD.sSend(null, 0, MPI.BYTE, rank + 1, 0);
        Request.waitAll(started);
        WORLD.barrier();
        int[] all = new int[9];
        file.iReadAtAll(0, all, 9, MPI.INT).waitFor();
        assertThat(all).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8);

        // One rank's mistake must not leave the others waiting for it.
        fails(MPI.ERR_ARG, () -> file.setView(rank == 1 ? -1 : 0, MPI.INT, MPI.INT, "native"));
        fails(MPI.ERR_ARG, () -> file.setSize(rank == 2 ? -1 : 0));
        fails(MPI.ERR_BUFFER, () -> file.writeOrdered(all, rank == 0 ? 10 : 1, MPI.INT));
        fails(MPI.ERR_TYPE, () -> file.setView(0, MPI.INT, Datatype.createResized(MPI.INT, 0, -4), "native"));
        fails(MPI.ERR_TYPE, () -> file.write(new byte[3], 3, MPI.BYTE));
        fails(MPI.ERR_ARG, () -> file.writeAt(1L << 62, all, 1, MPI.INT));
        assertThat(file.getSize()).isEqualTo(36);
        file.close();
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
