package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.core.os.Linux;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// A lock that costs no atomic instruction while one thread keeps taking it (asymmetric Dekker synchronisation; Dice,
/// Huang and Yang, 2001).
///
/// An atomic instruction waits for earlier stores, and the last store of a send is to a cache line that the peer is
/// polling, so an ordinary lock would add a cache miss to every message. Here a thread that has taken the shared lock
/// many times in a row gets a lease. It then enters by writing `inside` and reading `lease`; any other thread clears
/// `lease` and reads `inside`. Each side needs a fence between its write and its read. The other thread supplies
/// both, with `membarrier`; the holder's accesses are opaque, which keeps the compiler from reordering them.
public final class EngineLock {
    private static final int TURNS_TO_EARN_LEASE = 64;
    private static final VarHandle LEASE = field(EngineLock.class, "lease", Lease.class);
    private static final VarHandle INSIDE = field(Lease.class, "inside", boolean.class);

    /// What [#lock] returns and [#unlock] takes.
    public static final class Lease {
        private final @Nullable Thread holder;
        private boolean inside;

        private Lease(@Nullable Thread holder) {
            this.holder = holder;
        }
    }

    private static final Lease NONE = new Lease(null);
    private static volatile boolean leasing;

    private final ReentrantLock shared = new ReentrantLock();
    private Lease lease = NONE;
    private Lease lastLease = NONE;
    private @Nullable Thread lastCaller;
    private int turnsInARow;
    private boolean manyCallers;

    /// Starts to give out leases if the kernel allows. This is slow, so it is for a background thread.
    static void enableLeases() {
        leasing = Linux.enableFenceAllThreads();
    }

    /// Locks for an application thread.
    public Lease lock() {
        Lease current = lease;
        if (current.holder == Thread.currentThread() && !current.inside) {
            INSIDE.setOpaque(current, true);
            if ((Lease) LEASE.getAcquire(this) == current) return current;
            INSIDE.setRelease(current, false);
        }
        return lockSlowly();
    }

    public void unlock(Lease held) {
        if (held != NONE) INSIDE.setRelease(held, false); // Pairs with the getAcquire in revoke.
        else shared.unlock();
    }

    /// Locks for the progress thread, which never earns a lease.
    Lease lockInBackground() {
        lockShared();
        turnsInARow = 0;
        return NONE;
    }

    /// Returns whether more than one application thread has ever taken the lock.
    boolean hasManyCallers() {
        return manyCallers;
    }

    private Lease lockSlowly() {
        Thread me = Thread.currentThread();
        if (shared.isHeldByCurrentThread() || (lastLease.holder == me && lastLease.inside)) {
            throw new HocketException("an operation's function must not call a communicator or a request");
        }
        lockShared();
        if (lastCaller != me) {
            manyCallers |= lastCaller != null;
            lastCaller = me;
            turnsInARow = 0;
        } else if (++turnsInARow >= TURNS_TO_EARN_LEASE && leasing && !shared.hasQueuedThreads()) {
            if (lastLease.holder != me) lastLease = new Lease(me);
            Lease granted = lastLease;
            granted.inside = true;
            LEASE.setRelease(this, granted);
            shared.unlock();
            return granted;
        }
        return NONE;
    }

    private void lockShared() {
        shared.lock();
        Lease current = lease;
        if (current != NONE) revoke(current);
    }

    private void revoke(Lease current) {
        LEASE.setVolatile(this, NONE);
        if (current.holder == Thread.currentThread()) return;
        Linux.fenceAllThreads();
        while ((boolean) INSIDE.getAcquire(current)) Thread.yield();
    }

    private static VarHandle field(Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }
}
