package io.hocket.runtime.window;

import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.Spans;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Operator;
import io.hocket.runtime.window.Order.Kind;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// A window whose places are byte offsets, and whose elements have the type of each call's spans. It is behind both
/// [io.hocket.Window] and MPI's windows, and its methods mean what the former's do.
///
/// A rank touches the parts that it can reach itself, and sends orders for the rest. Locks are in shared memory either
/// way, so ranks on one host never need a message for those.
public final class ByteWindow implements AutoCloseable {
    /// The lowest tag that a user of [#comm] may give its own messages.
    public static final int FREE_TAG = Order.FREED_TAG + 1;

    private static final int SPINS = 256;
    private static final int YIELDS = 4096;
    private static final long PAUSE_NANOS = 100_000;
    private static final int FREE = 0;
    private static final int SHARED = 1;
    private static final int EXCLUSIVE = 2;

    // What each rank tells the others.
    private static final int BYTES = 0;
    private static final int LOCATION = 1;
    private static final int GUARD_LOCATION = 2;
    private static final int FACTS = 3;

    private final Comm comm;
    private final Engine engine;
    private final Context context;
    private final SharedSpan ownGuard;
    private final Runnable freeMemory;
    private final long[] sizes;
    private final @Nullable Guard[] guards;
    private final @Nullable Part[] parts;
    private final @Nullable Caller[] callers;
    private final AtomicIntegerArray held;
    private final Folder folder = new Folder();
    private final Request finished;

    /// Collective.
    ///
    /// @param comm a communicator for the window alone, whose messages use `context`
    /// @param isLocal whether a rank shares memory with this one
    public ByteWindow(Comm comm, Engine engine, Context context, IntPredicate isLocal, Memory own) {
        int size = comm.size();
        this.comm = comm;
        this.engine = engine;
        this.context = context;
        this.sizes = new long[size];
        this.guards = new Guard[size];
        this.parts = new Part[size];
        this.callers = new Caller[size];
        this.held = new AtomicIntegerArray(size);
        this.finished = comm.startSend(own.slice(0, 0), Comm.NO_RANK, 0);
        this.ownGuard = comm.allocate(Type.BYTE, Guard.BYTES);

        // Peers keep their addresses until the window closes, even if the span is closed first.
        var block = own.sharedBlock();
        boolean shared = block != null && own.bytes() > 0 && block.retain();
        this.freeMemory = shared ? Objects.requireNonNull(block)::release : () -> {};
        Guard guard = new Guard(ownGuard.memory().address());
        Part part = shared
                ? new Part(Native.MEMORY, own.segment().orElseThrow().address(), guard, folder)
                : new Part(own, 0, guard, folder);
        new Owner(engine, context, part).install();

        long[] facts = new long[FACTS * size];
        long location = shared ? own.sharedLocation(0) : Memory.NOT_SHARED;
        comm.allGather(
                Span.of(new long[] {
                    own.bytes(), location, Memory.readable(ownGuard).sharedLocation(0)
                }),
                Span.of(facts));
        for (int rank = 0; rank < size; rank++) {
            sizes[rank] = facts[FACTS * rank + BYTES];
            if (rank == comm.rank()) {
                guards[rank] = guard;
                parts[rank] = part;
            } else if (isLocal.test(rank)) {
                reach(rank, facts[FACTS * rank + GUARD_LOCATION], facts[FACTS * rank + LOCATION]);
            }
            if (parts[rank] == null) callers[rank] = new Caller(comm, rank);
        }
    }

    private void reach(int rank, long guardLocation, long location) {
        Guard guard = new Guard(context.link(rank).reach(guardLocation, Guard.BYTES));
        guards[rank] = guard;
        if (location == Memory.NOT_SHARED) return;
        parts[rank] = new Part(Native.MEMORY, context.link(rank).reach(location, sizes[rank]), guard, folder);
    }

    /// Returns the window's own communicator.
    public Comm comm() {
        return comm;
    }

    public long bytes(int rank) {
        checkRank(rank);
        return sizes[rank];
    }

    public void put(Span source, int rank, long at) {
        Memory memory = Memory.readable(source);
        Part part = partFor(rank, at, memory.bytes());
        if (part != null) part.write(at, memory);
        else order(Kind.PUT, rank, at, null, memory, null);
    }

    public Request startGet(Span target, int rank, long at) {
        Memory memory = Memory.writable(target);
        Part part = partFor(rank, at, memory.bytes());
        if (part == null) return order(Kind.GET, rank, at, null, null, memory);
        part.read(at, memory);
        return finished;
    }

    /// Starts an atomic update. At least one span is given, and both have the same type and count.
    ///
    /// @param operand null to change nothing
    /// @param op null to replace the elements
    /// @param previous where to put what was there, or null
    public Request startUpdate(@Nullable Span operand, @Nullable Op op, @Nullable Span previous, int rank, long at) {
        Memory in = operand == null ? null : Memory.readable(operand);
        Memory out = previous == null ? null : Memory.writable(previous);
        if (in != null && out != null) checkAlike(in, out);
        Memory shape = Objects.requireNonNull(in != null ? in : out);
        Operator operator = op == null ? null : Operator.checked(op, shape.type(), shape.count());
        Part part = partFor(rank, at, shape.bytes());
        if (part == null) return orderUpdate(in, operator, out, rank, at);
        beginUpdate(part);
        try {
            part.update(at, in, operator, out);
        } finally {
            part.guard().endUpdate();
        }
        return finished;
    }

    private Request orderUpdate(@Nullable Memory in, @Nullable Operator op, @Nullable Memory out, int rank, long at) {
        if (in == null) return order(Kind.ATOMIC_GET, rank, at, null, null, out);
        if (Order.canCarry(op)) {
            return order(out == null ? Kind.ACCUMULATE : Kind.GET_AND_ACCUMULATE, rank, at, op, in, out);
        }
        // The owner does not know a user's operation, so it is applied here until no other update comes in between.
        Memory found = Spans.scratch(in.type(), in.count());
        Memory expected;
        await(order(Kind.ATOMIC_GET, rank, at, null, null, found), rank);
        do {
            expected = Spans.copyOf(found);
            Memory combined = Spans.scratch(in.type(), in.count());
            synchronized (folder) {
                folder.fold(Objects.requireNonNull(op), in.type(), expected, 0, in, 0, combined, 0, in.bytes());
            }
            compareAndExchange(expected, combined, found, rank, at);
        } while (!Part.haveSameBits(found, expected));
        if (out != null) Memory.copy(found, 0, out, 0, found.bytes());
        return finished;
    }

    public long getAndAdd(long delta, int rank, long at) {
        Part part = partFor(rank, at, Long.BYTES);
        if (part == null || !part.isNative()) {
            long[] previous = new long[1];
            await(startUpdate(Span.of(new long[] {delta}), Op.SUM, Span.of(previous), rank, at), rank);
            return previous[0];
        }
        beginUpdate(part);
        long previous = Native.getLong(part.origin() + at);
        Native.putLong(part.origin() + at, previous + delta);
        part.guard().endUpdate();
        return previous;
    }

    /// Writes `value` if the place has the bits of `expected`, and fills `previous` with what it had.
    public void compareAndExchange(Span expected, Span value, Span previous, int rank, long at) {
        Memory wanted = Memory.readable(expected);
        Memory in = Memory.readable(value);
        Memory out = Memory.writable(previous);
        checkAlike(in, wanted);
        checkAlike(in, out);
        Part part = partFor(rank, at, in.bytes());
        if (part == null) {
            Memory both = Spans.scratch(in.type(), 2 * in.count());
            Memory.copy(wanted, 0, both, 0, in.bytes());
            Memory.copy(in, 0, both, in.bytes(), in.bytes());
            await(order(Kind.COMPARE_AND_EXCHANGE, rank, at, null, both, out), rank);
            return;
        }
        beginUpdate(part);
        try {
            Memory.copy(part.compareAndExchange(at, wanted, in), 0, out, 0, in.bytes());
        } finally {
            part.guard().endUpdate();
        }
    }

    private Request order(
            Kind kind, int rank, long at, @Nullable Operator op, @Nullable Memory operands, @Nullable Memory reply) {
        Memory shape = Objects.requireNonNull(reply != null ? reply : operands);
        if (shape.count() == 0) return finished;
        Request receive = caller(rank).send(new Order(kind, shape.type(), op, at, shape.count()), operands, reply);
        return receive == null ? finished : receive;
    }

    /// Waits for a request that a call on `rank` returned.
    @SuppressWarnings("ReferenceEquality")
    public void await(Request request, int rank) {
        if (request != finished) caller(rank).awaitReply(request);
    }

    public void flush(int rank) {
        checkRank(rank);
        Caller caller = callers[rank];
        if (caller != null) {
            caller.startFlush();
            caller.finishFlush();
        }
        VarHandle.fullFence();
    }

    public void flush() {
        context.checkOpen();
        for (Caller caller : callers) {
            if (caller != null) caller.startFlush();
        }
        for (Caller caller : callers) {
            if (caller != null) caller.finishFlush();
        }
        VarHandle.fullFence();
    }

    public void fence() {
        flush();
        comm.barrier();
    }

    public boolean holdsLock(int rank) {
        checkRank(rank);
        return held.get(rank) != FREE;
    }

    public void lock(int rank, boolean exclusive) {
        checkRank(rank);
        if (!held.compareAndSet(rank, FREE, exclusive ? EXCLUSIVE : SHARED)) {
            throw error("it already holds the lock of rank " + rank);
        }
        try {
            Guard guard = guards[rank];
            if (guard == null) {
                while (!caller(rank).ask(Kind.TRY_LOCK, exclusive))
                    new LockWait(engine, context, rank, null, exclusive).run();
                return;
            }
            for (int tries = 0; tries < SPINS; tries++, Thread.onSpinWait()) {
                if (guard.tryLock(exclusive)) return;
            }
            new LockWait(engine, context, rank, guard, exclusive).run();
        } catch (RuntimeException failure) {
            held.set(rank, FREE);
            throw failure;
        }
    }

    public void unlock(int rank) {
        if (!holdsLock(rank)) throw error("it does not hold the lock of rank " + rank);
        boolean exclusive = held.get(rank) == EXCLUSIVE;
        Guard guard = guards[rank];
        try {
            if (guard != null) flush(rank);
            else caller(rank).ask(Kind.UNLOCK, exclusive);
        } finally {
            if (guard != null) LockWait.unlock(context, guard, exclusive);
            held.set(rank, FREE);
        }
    }

    private void beginUpdate(Part part) {
        for (int tries = 0; !part.guard().tryBeginUpdate(); tries++) pause(tries);
    }

    /// Waits a little for the lock of updates. Its holder may need this rank's answers, or may have died.
    @SuppressWarnings("ThreadPriorityCheck")
    private void pause(int tries) {
        if (tries >= 0 && tries < SPINS) {
            Thread.onSpinWait();
            return;
        }
        comm.tryProbe(comm.rank(), Order.TAG); // Makes progress.
        HocketException loss = context.loss();
        if (loss != null) throw loss;
        if (Thread.currentThread().isInterrupted()) {
            throw new HocketException(
                    "rank " + comm.rank() + ": the thread was interrupted while it waited for a window's lock",
                    new InterruptedException());
        }
        if (tries >= 0 && tries < SPINS + YIELDS) Thread.yield();
        else LockSupport.parkNanos(PAUSE_NANOS);
    }

    private Caller caller(int rank) {
        return Objects.requireNonNull(callers[rank]);
    }

    /// Checks a range, and returns its part if this process can touch that.
    private @Nullable Part partFor(int rank, long at, long bytes) {
        checkRank(rank);
        if (at < 0 || bytes > sizes[rank] - at) throw outside(rank, at, bytes);
        return parts[rank];
    }

    private void checkRank(int rank) {
        if (context.isClosed()) throw error("it has been closed");
        if (rank < 0 || rank >= sizes.length) throw noSuchRank(rank);
    }

    private void checkAlike(Memory one, Memory other) {
        if (one.type() != other.type() || one.count() != other.count()) {
            throw error("the spans of an update must be alike, but are a " + one + " and a " + other);
        }
    }

    private HocketException noSuchRank(int rank) {
        return error("there is no rank %d; the ranks are 0 to %d".formatted(rank, sizes.length - 1));
    }

    private HocketException outside(int rank, long at, long bytes) {
        return error(
                "%d bytes from byte %d are outside the %d bytes of rank %d".formatted(bytes, at, sizes[rank], rank));
    }

    HocketException error(String problem) {
        return new HocketException("rank " + comm.rank() + ": a call on a window failed: " + problem);
    }

    public boolean isClosed() {
        return context.isClosed();
    }

    /// If the fence fails, the shared memory stays until the job ends, because a peer may still touch it.
    @Override
    public void close() {
        if (isClosed()) return;
        try {
            for (int rank = 0; rank < sizes.length; rank++) {
                if (holdsLock(rank)) unlock(rank); // Or those who wait for it would never come to the fence.
            }
            fence();
            ownGuard.close();
            freeMemory.run();
        } finally {
            comm.close();
        }
    }
}
