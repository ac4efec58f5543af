package mpi;

import io.hocket.HocketException;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.mpi.Composite;
import io.hocket.mpi.ErrorClass;
import io.hocket.mpi.Groups;
import io.hocket.mpi.Storage;
import io.hocket.mpi.TypeMap;
import io.hocket.runtime.Extensions;
import io.hocket.runtime.window.ByteWindow;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Memory of each rank that the others read and write without its taking part.
///
/// Sizes and displacement units are counted in elements of the buffer that a constructor gets. Assertions are
/// ignored. An access starts at once, in any epoch or none, and is complete at the next synchronisation.
public final class Win implements Freeable {
    /// The handle of no window.
    public static final int WIN_NULL = 0;
    /// Asks for new memory.
    public static final int FLAVOR_PRIVATE = 0;
    /// Asks for new memory that the ranks on a host share, which Hocket's always is.
    public static final int FLAVOR_SHARED = 1;

    private static final int POSTED_TAG = ByteWindow.FREE_TAG;
    private static final int COMPLETED_TAG = ByteWindow.FREE_TAG + 1;
    private static final Span NOTHING = Span.of(new byte[0]);

    private Errhandler errhandler = Errhandler.FATAL;
    private final Attributes attributes = new Attributes();
    private final Span local;
    private final @Nullable Object base;
    private final ByteWindow window;
    private final int[] unitBytes;
    private Map<String, String> hints;
    private String name = "";
    /// Null unless the window is dynamic.
    private @Nullable Set<Buffer> attached;

    private int @Nullable [] targets;
    private io.hocket.Request @Nullable [] origins;

    /// Makes a window on the first `size` elements of a buffer, or all if it has fewer. Collective.
    public Win(@Nullable Buffer base, int size, int dispUnit, @Nullable Info info, Comm comm) throws MPIException {
        this(comm, info, comm.errhandler.call(() -> bytesOf(base, size)), base, dispUnit * elementBytes(base));
    }

    /// Makes a window on new memory, which ranks on its host reach directly. Collective.
    ///
    /// @param base gives only the size of an element. The attribute [MPI#WIN_BASE] is the memory, as a `ByteBuffer`
    public Win(int size, int dispUnit, @Nullable Info info, Comm comm, @Nullable Buffer base, int flavor)
            throws MPIException {
        this(
                comm,
                info,
                comm.errhandler.call(
                        ErrorClass.SIZE,
                        () -> comm.endpoint().comm().allocate(Type.BYTE, (long) size * elementBytes(base))),
                null,
                dispUnit * elementBytes(base));
    }

    /// Makes a dynamic window. Collective. It can be synchronised, but an access that has data is an error: the
    /// displacement would have to be a 64-bit address, and the calls take an `int`.
    public Win(@Nullable Info info, Comm comm) throws MPIException {
        this(null, 0, 1, info, comm);
        attached = Collections.newSetFromMap(new IdentityHashMap<>());
    }

    private Win(Comm comm, @Nullable Info info, Span local, @Nullable Object base, int unit) throws MPIException {
        this.local = local;
        this.base = base;
        this.hints = Info.hintsOf(info);
        try {
            if (unit < 1) throw ErrorClass.DISP.error("a window's displacement unit must be positive");
            window = Extensions.window(comm.endpoint().comm(), local);
            unitBytes = new int[window.comm().size()];
            window.comm().allGather(Span.of(new int[] {unit}), Span.of(unitBytes));
        } catch (HocketException e) {
            throw comm.errhandler.raise(e, ErrorClass.WIN);
        }
    }

    private static int elementBytes(@Nullable Buffer buffer) {
        return buffer == null ? 1 : Storage.elementType(buffer).bytes();
    }

    /// The span is a segment even if the buffer has an array, so that it can be copied to and from any type.
    private static Span bytesOf(@Nullable Buffer buffer, int size) {
        if (size < 0) throw ErrorClass.SIZE.error("a window cannot have the size " + size);
        long bytes = (long) Math.min(size, buffer == null ? 0 : buffer.capacity()) * elementBytes(buffer);
        return Span.of(MPI.BYTE.map().view(buffer, 0, bytes).segment().orElseThrow(), Type.BYTE);
    }

    /// Adds a buffer to a dynamic window, in which no rank can address it; see [#Win(Info, Comm)].
    public synchronized void attach(Buffer base, int size) throws MPIException {
        errhandler.run(() -> {
            if (size < 0) throw ErrorClass.SIZE.error("a window cannot have the size " + size);
            if (!attached().add(base)) throw ErrorClass.RMA_ATTACH.error("the buffer is attached already");
        });
    }

    /// Undoes [#attach].
    public synchronized void detach(Buffer base) throws MPIException {
        errhandler.run(() -> {
            if (!attached().remove(base)) throw ErrorClass.RMA_ATTACH.error("the buffer is not attached");
        });
    }

    private Set<Buffer> attached() {
        checked(0);
        if (attached == null) throw ErrorClass.RMA_FLAVOR.error("only a dynamic window can have buffers attached");
        return attached;
    }

    /// Returns the processes that have the window.
    public Group getGroup() throws MPIException {
        return new Group(window.comm().group());
    }

    /// Copies items to a rank's window.
    public void put(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        if (targetRank == MPI.PROC_NULL) return;
        try {
            TypeMap target = targetType.map();
            long at = place(targetRank, targetDisp, targetCount);
            if (target.isGapless(targetCount)) {
                window.put(
                        fitted(orgType.view(origin, orgCount), target, targetCount),
                        targetRank,
                        at + target.trueLowerBound());
                return;
            }
            Memory source = fitted(orgType.in(origin, orgCount).bytes(), target, targetCount);
            target.runs()
                    .forEach(
                            0,
                            source.bytes(),
                            (run, done, length) -> window.put(source.slice(done, length), targetRank, at + run));
        } catch (HocketException e) {
            throw errhandler.raise(e, ErrorClass.DISP);
        }
    }

    /// Copies items from a rank's window.
    public void get(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        startGet(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
    }

    private io.hocket.@Nullable Request startGet(
            @Nullable Buffer origin, int orgCount, Datatype orgType, int rank, int disp, int count, Datatype type)
            throws MPIException {
        if (rank == MPI.PROC_NULL) return null;
        try {
            TypeMap target = type.map();
            long at = place(rank, disp, count);
            long bytes = count * target.size();
            if (target.isGapless(count))
                return window.startGet(
                        front(orgType.view(origin, orgCount), bytes), rank, at + target.trueLowerBound());
            Memory into = front(orgType.in(origin, orgCount).bytes(), bytes);
            target.runs()
                    .forEach(
                            0, bytes, (run, done, length) -> window.startGet(into.slice(done, length), rank, at + run));
            window.flush(rank);
            return null;
        } catch (HocketException e) {
            throw errhandler.raise(e, ErrorClass.DISP);
        }
    }

    /// Combines the items in a rank's window with these, atomically.
    public void accumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        if (op.equals(MPI.NO_OP))
            throw errhandler.raise(ErrorClass.OP.error("NO_OP is only for calls that get data too"));
        update(origin, orgCount, orgType, null, 0, null, targetRank, targetDisp, targetCount, targetType, op);
    }

    /// Like [#accumulate], and gets what was there.
    public void getAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        update(
                origin,
                orgCount,
                orgType,
                result,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op);
    }

    /// Like [#getAccumulate], for one item.
    public void fetchAndOp(
            @Nullable Buffer origin, @Nullable Buffer result, Datatype type, int targetRank, int targetDisp, Op op)
            throws MPIException {
        update(origin, 1, type, result, 1, type, targetRank, targetDisp, 1, type, op);
    }

    private io.hocket.@Nullable Request update(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer result,
            int resultCount,
            @Nullable Datatype resultType,
            int rank,
            int disp,
            int count,
            Datatype type,
            Op op)
            throws MPIException {
        if (rank == MPI.PROC_NULL) return null;
        try {
            TypeMap target = type.map();
            long at = place(rank, disp, count);
            Memory in =
                    op.equals(MPI.NO_OP) ? null : fitted(alike(orgType, target).view(origin, orgCount), target, count);
            long bytes = in != null ? in.bytes() : count * target.size();
            Memory out =
                    resultType == null ? null : front(alike(resultType, target).view(result, resultCount), bytes);
            io.hocket.Op how =
                    in == null || op.equals(MPI.REPLACE) ? null : op.on(type).operatorFor(target);
            if (how == null && in != null && !op.equals(MPI.REPLACE))
                throw ErrorClass.OP.error("the items are too large for the operation");
            if (bytes == 0) return null;
            if (target.isGapless(count)) return window.startUpdate(in, how, out, rank, at + target.trueLowerBound());
            target.runs()
                    .forEach(
                            0,
                            bytes,
                            (run, done, length) -> window.startUpdate(
                                    part(in, done, length), how, part(out, done, length), rank, at + run));
            if (out != null) window.flush(rank);
            return null;
        } catch (HocketException e) {
            throw errhandler.raise(e, ErrorClass.DISP);
        }
    }

    /// Replaces an item in a rank's window if it is `compare`, atomically, and gets what was there.
    public void compareAndSwap(
            Buffer origin, Buffer compare, Buffer result, Datatype type, int targetRank, int targetDisp)
            throws MPIException {
        if (targetRank == MPI.PROC_NULL) return;
        try {
            window.compareAndExchange(
                    type.view(compare, 1),
                    type.view(origin, 1),
                    type.view(result, 1),
                    targetRank,
                    place(targetRank, targetDisp, 1));
        } catch (HocketException e) {
            throw errhandler.raise(e, ErrorClass.DISP);
        }
    }

    /// Like [#put], with a request that finishes when the buffer may be reused.
    public final Request rPut(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        put(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
        return requestOf(null);
    }

    /// Like [#get], with a request that finishes when the items have come.
    public final Request rGet(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return requestOf(startGet(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType));
    }

    /// Like [#accumulate], with a request that finishes when the buffer may be reused.
    public Request rAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        accumulate(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
        return requestOf(null);
    }

    /// Like [#getAccumulate], with a request that finishes when the items have come.
    public Request rGetAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return requestOf(update(
                origin,
                orgCount,
                orgType,
                result,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op));
    }

    private Request requestOf(io.hocket.@Nullable Request access) {
        return new Request(access != null ? access : Composite.finished(io.hocket.Status.EMPTY), errhandler);
    }

    private long place(int rank, int displacement, int count) {
        if (attached != null && count != 0) throw notAddressable();
        return (long) displacement * unitBytes[checked(rank)];
    }

    private static HocketException notAddressable() {
        return ErrorClass.RMA_RANGE.error("a dynamic window cannot be accessed from Java, here or in Open MPI: its"
                + " displacements are 64-bit addresses, and the calls take an int. Make the window on the buffer, with"
                + " new Win(buffer, size, unit, info, comm)");
    }

    private int checked(int rank) {
        if (window.isClosed()) throw ErrorClass.WIN.error("the window has been freed");
        if (rank >= 0 && rank < unitBytes.length) return rank;
        throw ErrorClass.RANK.error(
                "the target is %d, but the ranks are 0 to %d".formatted(rank, unitBytes.length - 1));
    }

    private static Datatype alike(Datatype type, TypeMap target) {
        if (type.map().type() == target.type()) return type;
        throw ErrorClass.TYPE.error("an accumulation has both %s and %s elements"
                .formatted(type.map().type(), target.type()));
    }

    private static Memory fitted(Memory source, TypeMap target, int count) {
        if (source.bytes() <= count * target.size()) return source;
        throw ErrorClass.TRUNCATE.error(
                "%d bytes do not fit in the target's %d".formatted(source.bytes(), count * target.size()));
    }

    private static Memory front(Memory buffer, long bytes) {
        if (bytes == buffer.bytes()) return buffer;
        if (bytes < 0 || bytes > buffer.bytes()) {
            throw ErrorClass.TRUNCATE.error("the target's %d bytes do not fit in %d".formatted(bytes, buffer.bytes()));
        }
        return buffer.slice(0, bytes / buffer.type().bytes());
    }

    private static @Nullable Memory part(@Nullable Memory whole, long at, long bytes) {
        return whole == null
                ? null
                : whole.slice(at / whole.type().bytes(), bytes / whole.type().bytes());
    }

    /// Completes all accesses, and waits until every rank has done so. Collective.
    public void fence(int assertion) throws MPIException {
        try {
            window.fence();
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Begins to access the windows of `group`, once each has called [#post].
    public void start(Group group, int assertion) throws MPIException {
        errhandler.run(() -> {
            if (targets != null) throw outOfTurn("start", "complete");
            targets = ranksOf(group);
            for (int target : targets) window.comm().receive(NOTHING, target, POSTED_TAG);
        });
    }

    /// Completes the accesses since [#start].
    public void complete() throws MPIException {
        errhandler.run(() -> {
            if (targets == null) throw outOfTurn("complete", "start");
            window.flush();
            for (int target : targets) window.comm().send(NOTHING, target, COMPLETED_TAG);
            targets = null;
        });
    }

    /// Lets the ranks of `group` [#start].
    public void post(Group group, int assertion) throws MPIException {
        errhandler.run(() -> {
            if (origins != null) throw outOfTurn("post", "waitFor");
            int[] ranks = ranksOf(group);
            origins = Arrays.stream(ranks)
                    .mapToObj(origin -> window.comm().startReceive(NOTHING, origin, COMPLETED_TAG))
                    .toArray(io.hocket.Request[]::new);
            for (int origin : ranks) window.comm().send(NOTHING, origin, POSTED_TAG);
        });
    }

    /// Waits until the ranks that were given to [#post] have called [#complete].
    public void waitFor() throws MPIException {
        errhandler.run(() -> io.hocket.Request.awaitAll(posted()));
        origins = null;
    }

    /// Like [#waitFor], but returns false instead of waiting.
    public boolean test() throws MPIException {
        if (!errhandler.call(() -> io.hocket.Request.testAll(posted()))) return false;
        origins = null;
        return true;
    }

    private io.hocket.Request[] posted() {
        if (origins == null) throw outOfTurn("waitFor or test", "post");
        return origins;
    }

    private int[] ranksOf(Group group) {
        int[] own = IntStream.range(0, group.members().size()).toArray();
        int[] ranks = Groups.translate(group.members(), own, window.comm().group(), MPI.PROC_NULL, MPI.UNDEFINED);
        for (int rank : ranks) {
            if (rank == MPI.UNDEFINED) throw ErrorClass.GROUP.error("the group has members that the window lacks");
        }
        return ranks;
    }

    private static HocketException outOfTurn(String call, String needed) {
        return ErrorClass.RMA_SYNC.error(call + " was called on a window before " + needed);
    }

    /// Waits for the lock on a rank's window.
    ///
    /// @param lockType [MPI#LOCK_EXCLUSIVE] or [MPI#LOCK_SHARED]
    public void lock(int lockType, int rank, int assertion) throws MPIException {
        if (rank == MPI.PROC_NULL) return;
        try {
            if (lockType != MPI.LOCK_EXCLUSIVE && lockType != MPI.LOCK_SHARED) {
                throw ErrorClass.LOCKTYPE.error(lockType + " is not LOCK_EXCLUSIVE or LOCK_SHARED");
            }
            if (Boolean.parseBoolean(hints.get("no_locks")))
                throw ErrorClass.RMA_SYNC.error("the window was made with the hint no_locks");
            window.lock(checked(rank), lockType == MPI.LOCK_EXCLUSIVE);
        } catch (HocketException e) {
            throw errhandler.raise(e, ErrorClass.RMA_SYNC);
        }
    }

    /// Completes the accesses to a rank's window, and gives up its lock.
    public void unlock(int rank) throws MPIException {
        try {
            if (rank != MPI.PROC_NULL) window.unlock(checked(rank));
        } catch (HocketException e) {
            throw errhandler.raise(e, ErrorClass.RMA_SYNC);
        }
    }

    /// Takes a shared lock on every rank's window.
    public void lockAll(int assertion) throws MPIException {
        for (int rank = 0; rank < unitBytes.length; rank++) lock(MPI.LOCK_SHARED, rank, assertion);
    }

    /// Unlocks every rank's window.
    public void unlockAll() throws MPIException {
        flushAll();
        for (int rank = 0; rank < unitBytes.length; rank++) unlock(rank);
    }

    /// Orders this rank's own reads and writes of its window with those of other ranks.
    public void sync() throws MPIException {
        VarHandle.fullFence();
    }

    /// Completes the accesses to a rank's window.
    public void flush(int rank) throws MPIException {
        try {
            if (rank != MPI.PROC_NULL) window.flush(checked(rank));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Completes all accesses.
    public void flushAll() throws MPIException {
        try {
            window.flush();
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// The same as [#flush].
    public void flushLocal(int rank) throws MPIException {
        flush(rank);
    }

    /// The same as [#flushAll].
    public void flushLocalAll() throws MPIException {
        flushAll();
    }

    /// Sets what a failed call does.
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        this.errhandler = errhandler;
    }

    /// Returns what a failed call does, which at first is [MPI#ERRORS_ARE_FATAL].
    public Errhandler getErrhandler() throws MPIException {
        return errhandler;
    }

    /// Ends the job with `errorCode` if errors are fatal.
    public void callErrhandler(int errorCode) throws MPIException {
        errhandler.invoke(errorCode);
    }

    /// Returns a new key for attributes.
    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    /// Frees a key. The attributes that have it stay.
    public static void freeKeyval(int keyval) throws MPIException {
        Errhandler.general().run(() -> Attributes.checked(keyval));
    }

    /// Sets an attribute.
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        errhandler.run(() -> attributes.set(keyval, value));
    }

    /// Removes an attribute.
    public void deleteAttr(int keyval) throws MPIException {
        errhandler.run(() -> attributes.delete(keyval));
    }

    /// Returns an attribute, or null. [MPI#WIN_SIZE] and [MPI#WIN_DISP_UNIT] are `Integer`s, in bytes, and
    /// [MPI#WIN_BASE] is a buffer.
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return errhandler.<@Nullable Object>call(() -> switch (keyval) {
            case MPI.WIN_BASE ->
                local instanceof SharedSpan own ? own.memory().asByteBuffer().order(ByteOrder.nativeOrder()) : base;
            case MPI.WIN_SIZE -> (int) Math.min(local.count(), Integer.MAX_VALUE);
            case MPI.WIN_DISP_UNIT -> unitBytes[window.comm().rank()];
            default -> attributes.get(keyval);
        });
    }

    /// Completes all accesses, and frees the window. Collective.
    @Override
    public void free() throws MPIException {
        errhandler.run(window::close);
        if (local instanceof SharedSpan own) own.close();
    }

    /// Returns a copy of the hints.
    public Info getInfo() throws MPIException {
        return new Info(new LinkedHashMap<>(hints));
    }

    /// Sets the hints, of which only `no_locks` is used.
    public void setInfo(Info info) throws MPIException {
        hints = Info.hintsOf(info);
    }

    /// Returns the name, which at first is empty.
    public String getName() throws MPIException {
        return name;
    }

    /// Sets the name.
    public void setName(String name) throws MPIException {
        this.name = name;
    }
}
