package mpi;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hocket.HocketException;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.Window;
import io.hocket.mpi.Composite;
import io.hocket.mpi.Data;
import io.hocket.mpi.ErrorClass;
import io.hocket.mpi.MpiError;
import java.io.IOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A file that a communicator's ranks have open together. Offsets are counted in the elementary types of a rank's view.
///
/// Each rank reads and writes for itself, so a method whose name ends in `All` is the same as the one without. A
/// method that starts an access does all of it before it returns. Failed calls throw, unless another handler is set.
public final class File {
    private interface Action<T> {
        T run() throws IOException;
    }

    private static final int OWNER = 0;

    private Errhandler errhandler = Errhandler.RETURN;
    private final Path path;
    private final int amode;
    private final FileChannel channel;
    private final io.hocket.Comm comm;
    /// Rank 0's one element is the shared pointer, and its lock makes accesses atomic.
    private final Window shared;

    private Map<String, String> hints;
    private FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");
    private FileAccess access;
    private long position;
    private boolean atomic;
    private @Nullable Status begun;

    /// Opens a file. Collective.
    ///
    /// @param amode the `MODE_` constants of [MPI], combined with `|`
    public File(Comm comm, String filename, int amode) throws MPIException {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    /// The same, with hints that are only kept.
    public File(Comm comm, String filename, int amode, @Nullable Info info) throws MPIException {
        this.path = Path.of(filename);
        this.amode = amode;
        this.hints = Info.hintsOf(info);
        try {
            io.hocket.Comm ranks = comm.endpoint().comm();
            this.channel = openTogether(ranks, path, amode);
            this.comm = ranks.duplicate();
            this.shared = ranks.allocateWindow(Type.LONG, ranks.rank() == OWNER ? 1 : 0);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
        this.access = new FileAccess(channel, 0, MPI.BYTE.map(), MPI.BYTE.map(), "native");
        if (has(amode, MPI.MODE_APPEND)) {
            seek(0, MPI.SEEK_END);
            seekShared(0, MPI.SEEK_END);
        }
    }

    private static boolean has(int amode, int mode) {
        return (amode & mode) != 0;
    }

    /// Rank 0 goes first, because it alone creates the file. If any rank fails, all do.
    private static FileChannel openTogether(io.hocket.Comm ranks, Path path, int amode) {
        boolean creates = has(amode, MPI.MODE_CREATE | MPI.MODE_EXCL);
        if (Integer.bitCount(amode & (MPI.MODE_RDONLY | MPI.MODE_WRONLY | MPI.MODE_RDWR)) != 1
                || (creates && has(amode, MPI.MODE_RDONLY))) {
            throw ErrorClass.AMODE.error(
                    "the mode needs one of RDONLY, WRONLY and RDWR, and cannot create with RDONLY");
        }
        Set<StandardOpenOption> options = has(amode, MPI.MODE_RDONLY)
                ? EnumSet.of(READ)
                : has(amode, MPI.MODE_WRONLY) ? EnumSet.of(WRITE) : EnumSet.of(READ, WRITE);
        if (creates && ranks.rank() == OWNER) options.add(has(amode, MPI.MODE_EXCL) ? CREATE_NEW : CREATE);
        FileChannel[] opened = new FileChannel[1];
        try {
            together(ranks, path, ranks.rank() == OWNER, () -> opened[0] = FileChannel.open(path, options));
            together(ranks, path, ranks.rank() != OWNER, () -> opened[0] = FileChannel.open(path, options));
            return opened[0];
        } catch (HocketException failure) {
            try (FileChannel _ = opened[0]) {
                throw failure;
            } catch (IOException e) {
                throw failure;
            }
        }
    }

    /// Runs an action on the ranks that `act`, and fails on all if it does on any.
    private static void together(io.hocket.Comm ranks, Path path, boolean act, Action<?> action) {
        HocketException failure = null;
        try {
            if (act) action.run();
        } catch (IOException e) {
            failure = explain(path, e);
        } catch (MpiError e) {
            failure = e;
        }
        long code = ranks.allReduce(
                failure == null ? 0 : ErrorClass.of(failure, ErrorClass.IO).code(), io.hocket.Op.MAX);
        if (failure != null) throw failure;
        for (ErrorClass kind : ErrorClass.values()) {
            if (kind.code() == code) throw kind.error("the call on " + path + " failed on another rank");
        }
    }

    private static HocketException explain(Path path, IOException failure) {
        ErrorClass kind = switch (failure) {
            case NoSuchFileException _ -> ErrorClass.NO_SUCH_FILE;
            case FileAlreadyExistsException _ -> ErrorClass.FILE_EXISTS;
            case AccessDeniedException _ -> ErrorClass.ACCESS;
            case ClosedChannelException _ -> ErrorClass.FILE;
            default -> ErrorClass.IO;
        };
        return kind.error("the call on " + path + " failed: " + failure, failure);
    }

    private <T> T call(Action<T> action) throws MPIException {
        try {
            if (!channel.isOpen()) throw ErrorClass.FILE.error(path + " has been closed");
            return action.run();
        } catch (IOException e) {
            throw errhandler.raise(explain(path, e));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    private void runTogether(boolean act, Action<?> action) throws MPIException {
        call(() -> {
            comm.barrier();
            together(comm, path, act, action);
            return this;
        });
    }

    /// Closes the file. Collective.
    public void close() throws MPIException {
        try (channel) {
            runTogether(has(amode, MPI.MODE_DELETE_ON_CLOSE) && comm.rank() == OWNER, () -> Files.deleteIfExists(path));
            errhandler.run(() -> {
                shared.close();
                comm.close();
            });
        } catch (IOException e) {
            throw errhandler.raise(explain(path, e));
        }
    }

    /// Deletes a file.
    public static void delete(String filename) throws MPIException {
        try {
            Files.delete(Path.of(filename));
        } catch (IOException e) {
            throw Errhandler.RETURN.raise(explain(Path.of(filename), e));
        }
    }

    /// The same; no hint is used.
    public static void delete(String filename, @Nullable Info info) throws MPIException {
        delete(filename);
    }

    /// Cuts or extends the file to `size` bytes. Collective.
    public void setSize(long size) throws MPIException {
        resize(size, true);
    }

    /// Extends the file to at least `size` bytes. Collective.
    public void preallocate(long size) throws MPIException {
        resize(size, false);
    }

    private void resize(long size, boolean mayCut) throws MPIException {
        runTogether(true, () -> {
            checkAllowed(true);
            if (size < 0) throw ErrorClass.ARG.error("a file cannot have " + size + " bytes");
            return this;
        });
        runTogether(comm.rank() == OWNER, () -> {
            if (size > channel.size()) channel.write(ByteBuffer.allocate(1), size - 1);
            return mayCut ? channel.truncate(size) : channel;
        });
    }

    /// Returns the file's size in bytes.
    public long getSize() throws MPIException {
        return call(channel::size);
    }

    /// Returns the processes that opened the file.
    public Group getGroup() throws MPIException {
        return new Group(comm.group());
    }

    /// Returns the mode that the file was opened with.
    public int getAMode() throws MPIException {
        return amode;
    }

    /// Keeps hints for [#getInfo].
    public void setInfo(Info info) throws MPIException {
        hints = Info.hintsOf(info);
    }

    /// Returns a copy of the hints.
    public Info getInfo() throws MPIException {
        return new Info(new LinkedHashMap<>(hints));
    }

    /// Sets what this rank sees, and puts both pointers at its start. Collective.
    ///
    /// @param datarep `native`, `internal` (the same) or `external32` (big-endian)
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        errhandler.run(comm::barrier);
        long start = disp == MPI.DISPLACEMENT_CURRENT ? getByteOffset(getPositionShared()) : disp;
        FileAccess[] made = new FileAccess[1];
        runTogether(true, () -> made[0] = new FileAccess(channel, start, etype.map(), filetype.map(), datarep));
        access = made[0];
        view = new FileView(start, etype, filetype, datarep);
        position = 0;
        seekShared(0, MPI.SEEK_SET);
    }

    /// The same; no hint is used.
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, @Nullable Info info)
            throws MPIException {
        setView(disp, etype, filetype, datarep);
    }

    /// Returns this rank's view.
    public FileView getView() {
        return view;
    }

    /// Reads at an offset.
    public Status readAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return Status.ofBytes(call(() -> transfer(false, offset, type.in(buf, count))));
    }

    /// Writes at an offset.
    public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return Status.ofBytes(call(() -> transfer(true, offset, type.in(buf, count))));
    }

    /// Reads at this rank's pointer, and moves that on.
    public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return atPointer(false, buf, count, type);
    }

    /// Writes at this rank's pointer, and moves that on.
    public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return atPointer(true, buf, count, type);
    }

    /// Reads at the shared pointer, and moves that on.
    public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return atSharedPointer(false, buf, count, type);
    }

    /// Writes at the shared pointer, and moves that on.
    public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return atSharedPointer(true, buf, count, type);
    }

    /// Reads at the shared pointer, in rank order. Collective.
    public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return inRankOrder(false, buf, count, type);
    }

    /// Writes at the shared pointer, in rank order. Collective.
    public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return inRankOrder(true, buf, count, type);
    }

    private synchronized Status atPointer(boolean write, @Nullable Object buf, int count, Datatype type)
            throws MPIException {
        long bytes = call(() -> {
            Data data = type.in(buf, count);
            access.unitsOf(data); // The pointer cannot stop within a unit, so the next access would overlap this one.
            return transfer(write, position, data);
        });
        position += access.unitsIn(bytes);
        return Status.ofBytes(bytes);
    }

    private Status atSharedPointer(boolean write, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return Status.ofBytes(call(() -> {
            Data data = type.in(buf, count);
            checkAllowed(write);
            return transfer(write, shared.getAndAdd(access.unitsOf(data), OWNER, 0), data);
        }));
    }

    private Status inRankOrder(boolean write, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return Status.ofBytes(call(() -> {
            long[] own = new long[1];
            together(comm, path, true, () -> {
                checkAllowed(write);
                own[0] = access.unitsOf(type.in(buf, count));
                return own;
            });
            long[] upToHere = new long[1];
            comm.scan(Span.of(own), Span.of(upToHere), io.hocket.Op.SUM);
            int last = comm.size() - 1;
            long[] first = {comm.rank() == last ? shared.getAndAdd(upToHere[0], OWNER, 0) : 0};
            comm.broadcast(Span.of(first), last);
            return transfer(write, first[0] + upToHere[0] - own[0], type.in(buf, count));
        }));
    }

    private long transfer(boolean write, long offset, Data data) throws IOException {
        checkAllowed(write);
        if (!atomic) return write ? access.write(offset, data) : access.read(offset, data);
        synchronized (this) {
            shared.lock(OWNER);
            try {
                return write ? access.write(offset, data) : access.read(offset, data);
            } finally {
                shared.unlock(OWNER);
            }
        }
    }

    private void checkAllowed(boolean write) {
        if (write && has(amode, MPI.MODE_RDONLY)) throw ErrorClass.READ_ONLY.error(path + " is open only for reading");
        if (!write && has(amode, MPI.MODE_WRONLY)) throw ErrorClass.ACCESS.error(path + " is open only for writing");
    }

    /// The collective form of [#readAt].
    public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return readAt(offset, buf, count, type);
    }

    /// Like [#readAt], with the status in a request.
    public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iReadAt(offset, (Object) buf, count, type);
    }

    /// The same, for an array.
    public Request iReadAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return finished(readAt(offset, buf, count, type));
    }

    /// Like [#readAtAll], with the status in a request.
    public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iReadAtAll(offset, (Object) buf, count, type);
    }

    /// The same, for an array.
    public Request iReadAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return iReadAt(offset, buf, count, type);
    }

    /// The collective form of [#read].
    public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return read(buf, count, type);
    }

    /// Like [#read], with the status in a request.
    public Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iRead((Object) buf, count, type);
    }

    /// The same, for an array.
    public Request iRead(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return finished(read(buf, count, type));
    }

    /// Like [#readAll], with the status in a request.
    public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iReadAll((Object) buf, count, type);
    }

    /// The same, for an array.
    public Request iReadAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return iRead(buf, count, type);
    }

    /// Like [#readShared], with the status in a request.
    public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iReadShared((Object) buf, count, type);
    }

    /// The same, for an array.
    public Request iReadShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return finished(readShared(buf, count, type));
    }

    /// Like [#readAtAll], but keeps the status for [#readAtAllEnd].
    public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = readAtAll(offset, buf, count, type);
    }

    /// Returns the status of [#readAtAllBegin].
    public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    /// Like [#readAll], but keeps the status for [#readAllEnd].
    public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = readAll(buf, count, type);
    }

    /// Returns the status of [#readAllBegin].
    public Status readAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    /// Like [#readOrdered], but keeps the status for [#readOrderedEnd].
    public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = readOrdered(buf, count, type);
    }

    /// Returns the status of [#readOrderedBegin].
    public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    /// The collective form of [#writeAt].
    public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return writeAt(offset, buf, count, type);
    }

    /// Like [#writeAt], with the status in a request.
    public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWriteAt(offset, (Object) buf, count, type);
    }

    /// The same, for an array.
    public Request iWriteAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return finished(writeAt(offset, buf, count, type));
    }

    /// Like [#writeAtAll], with the status in a request.
    public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWriteAtAll(offset, (Object) buf, count, type);
    }

    /// The same, for an array.
    public Request iWriteAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return iWriteAt(offset, buf, count, type);
    }

    /// The collective form of [#write].
    public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return write(buf, count, type);
    }

    /// Like [#write], with the status in a request.
    public Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWrite((Object) buf, count, type);
    }

    /// The same, for an array.
    public Request iWrite(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return finished(write(buf, count, type));
    }

    /// Like [#writeAll], with the status in a request.
    public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWriteAll((Object) buf, count, type);
    }

    /// The same, for an array.
    public Request iWriteAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return iWrite(buf, count, type);
    }

    /// Like [#writeShared], with the status in a request.
    public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWriteShared((Object) buf, count, type);
    }

    /// The same, for an array.
    public Request iWriteShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return finished(writeShared(buf, count, type));
    }

    /// Like [#writeAtAll], but keeps the status for [#writeAtAllEnd].
    public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = writeAtAll(offset, buf, count, type);
    }

    /// Returns the status of [#writeAtAllBegin].
    public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    /// Like [#writeAll], but keeps the status for [#writeAllEnd].
    public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = writeAll(buf, count, type);
    }

    /// Returns the status of [#writeAllBegin].
    public Status writeAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    /// Like [#writeOrdered], but keeps the status for [#writeOrderedEnd].
    public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = writeOrdered(buf, count, type);
    }

    /// Returns the status of [#writeOrderedBegin].
    public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    private Request finished(Status status) throws MPIException {
        io.hocket.Status found = new io.hocket.Status(
                MPI.ANY_SOURCE, MPI.ANY_TAG, status.getElementsX(MPI.BYTE).getCount(), Type.BYTE, false);
        return new Request(Composite.finished(found), errhandler);
    }

    private Status end() throws MPIException {
        Status status = begun;
        begun = null;
        if (status == null)
            throw errhandler.raise(ErrorClass.REQUEST.error("no access to " + path + " has been begun"));
        return status;
    }

    /// Moves this rank's pointer.
    ///
    /// @param whence [MPI#SEEK_SET], [MPI#SEEK_CUR] or [MPI#SEEK_END]
    public void seek(long offset, int whence) throws MPIException {
        position = call(() -> resolve(position, offset, whence));
    }

    /// Moves the shared pointer. Collective.
    public void seekShared(long offset, int whence) throws MPIException {
        runTogether(comm.rank() == OWNER, () -> {
            long from = shared.getAndAdd(0, OWNER, 0);
            return shared.getAndAdd(resolve(from, offset, whence) - from, OWNER, 0);
        });
    }

    private long resolve(long current, long offset, int whence) throws IOException {
        long target = offset
                + switch (whence) {
                    case MPI.SEEK_SET -> 0;
                    case MPI.SEEK_CUR -> current;
                    case MPI.SEEK_END -> access.end();
                    default -> throw ErrorClass.ARG.error(whence + " is not SEEK_SET, SEEK_CUR or SEEK_END");
                };
        if (target < 0) throw ErrorClass.ARG.error("the offset " + target + " is before the start of the view");
        return target;
    }

    /// Returns this rank's pointer.
    public long getPosition() throws MPIException {
        return position;
    }

    /// Returns the shared pointer.
    public long getPositionShared() throws MPIException {
        return call(() -> shared.getAndAdd(0, OWNER, 0));
    }

    /// Returns the byte of the file at which an offset lies.
    public long getByteOffset(long offset) throws MPIException {
        return call(() -> access.byteOffset(offset));
    }

    /// Returns a datatype's extent in the file, in elements of its base type.
    public int getTypeExtent(Datatype type) throws MPIException {
        return type.getExtent();
    }

    /// Sets whether the ranks' accesses exclude each other. Collective.
    public void setAtomicity(boolean atomicity) throws MPIException {
        atomic = atomicity;
        errhandler.run(comm::barrier);
    }

    /// Returns whether the ranks' accesses exclude each other.
    public boolean getAtomicity() throws MPIException {
        return atomic;
    }

    /// Writes this rank's changes to the storage device.
    public void sync() throws MPIException {
        call(() -> {
            channel.force(false);
            return this;
        });
    }

    /// Sets what a failed call does.
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        this.errhandler = errhandler;
    }

    /// Returns what a failed call does, which at first is [MPI#ERRORS_RETURN].
    public Errhandler getErrhandler() throws MPIException {
        return errhandler;
    }

    /// Ends the job with `errorCode` if errors are fatal.
    public void callErrhandler(int errorCode) throws MPIException {
        errhandler.invoke(errorCode);
    }
}
