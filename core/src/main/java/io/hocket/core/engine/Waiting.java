package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.core.engine.EngineLock.Lease;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/// How an application thread waits for an operation: it polls while spinning, then while yielding, and then parks
/// and leaves the polling to the progress thread.
public final class Waiting {
    private static final int SPINS = 1024;
    private static final int VIRTUAL_SPINS = 32;
    private static final long YIELD_NANOS = 1_000_000;
    /// A waiter that polls only for its own operation leaves other messages in their rings, where a later receive
    /// finds them with no extra copy. This often, it takes them out, in case a peer is waiting for room.
    private static final int IDLE_POLLS_PER_SWEEP = 32;

    /// With many requests open, a waiter that has caught up with a sender stands back this long, so that the sender
    /// gets ahead and the two do not take the same cache line from each other.
    private static final int MAX_SLIP_SPINS = 8;

    private final Engine engine;
    private final EngineLock lock;
    private final Spinning spinning;
    private final Set<Thread> sleepers = Collections.newSetFromMap(new IdentityHashMap<>());
    private volatile int sleeperCount;

    Waiting(Engine engine, EngineLock lock, Spinning spinning) {
        this.engine = engine;
        this.lock = lock;
        this.spinning = spinning;
    }

    /// Waits for the operation of a blocking call. If the thread is interrupted, the operation is withdrawn if it
    /// can be, and else runs to its end, because the caller's spans are in use until then.
    public void awaitBlocking(Operation operation) {
        if (await(operation, false)) return;
        withdraw(operation);
        Thread.interrupted();
        while (!await(operation, false)) Thread.interrupted();
        Thread.currentThread().interrupt();
        if (operation.wasCancelled()) operation.overrule(interrupted("the call was cancelled and moved no data"));
    }

    void awaitStarted(Operation operation) {
        if (!await(operation, true)) throw interrupted("the request goes on");
    }

    boolean test(Operation operation) {
        poll(operation, true);
        if (operation.isDone()) return true;
        pauseBetweenTests();
        return false;
    }

    void pauseBetweenTests() {
        if (!spinning.worthwhile) spinning.yieldAt(System.nanoTime());
    }

    void withdraw(Operation operation) {
        Lease lease = lock.lock();
        try {
            if (!operation.isDone() && engine.isRunning(operation)) operation.withdraw();
        } finally {
            lock.unlock(lease);
        }
    }

    boolean hasSleepers() {
        return sleeperCount > 0;
    }

    void wakeAll() {
        sleepers.forEach(LockSupport::unpark);
    }

    /// Returns false if the thread was interrupted first.
    private boolean await(Operation operation, boolean sweep) {
        int idle = 0;
        int spins = spinning.worthwhile ? SPINS : 0;
        long yieldUntil = 0;
        while (true) {
            boolean moved = poll(operation, sweep || idle % IDLE_POLLS_PER_SWEEP == IDLE_POLLS_PER_SWEEP - 1);
            if (operation.isDone()) return true;
            if (moved) {
                idle = 0;
                for (int slip = Math.min(MAX_SLIP_SPINS, engine.unattended - 1); slip > 0; slip--) Thread.onSpinWait();
            } else if (idle++ < (Thread.currentThread().isVirtual() ? Math.min(spins, VIRTUAL_SPINS) : spins)) {
                Thread.onSpinWait();
            } else if (Thread.currentThread().isInterrupted()) {
                return false;
            } else if (Thread.currentThread().isVirtual()) {
                sleep(operation); // Yielding would only pass its carrier to other waiters.
            } else {
                long now = System.nanoTime();
                if (idle == spins + 1) yieldUntil = now + YIELD_NANOS;
                if (now - yieldUntil < 0) spinning.yieldAt(now);
                else sleep(operation);
            }
        }
    }

    private boolean poll(Operation operation, boolean sweep) {
        Lease lease = lock.lock();
        try {
            if (operation.isDone() || !engine.isRunning(operation)) return true;
            boolean moved = operation.poll();
            if (!operation.isDone() && (sweep || engine.wantsSweep())) moved |= engine.attend();
            return moved;
        } finally {
            lock.unlock(lease);
        }
    }

    private void sleep(Operation operation) {
        Thread me = Thread.currentThread();
        Lease lease = lock.lock();
        try {
            if (operation.isDone() || !engine.isRunning(operation)) return;
            operation.checkPeers();
            if (operation.isDone() || operation.poll()) return;
            operation.addSleeper(me);
            operation.onUnwatched();
            sleepers.add(me);
            sleeperCount = sleepers.size();
            engine.wakeProgressThread();
        } finally {
            lock.unlock(lease);
        }
        LockSupport.park(operation);
        lease = lock.lock();
        sleepers.remove(me);
        sleeperCount = sleepers.size();
        lock.unlock(lease);
    }

    private HocketException interrupted(String consequence) {
        return new HocketException(
                "rank %d: the thread was interrupted while it waited; %s".formatted(engine.worldRank(), consequence),
                new InterruptedException());
    }
}
