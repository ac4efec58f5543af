package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.core.engine.EngineLock.Lease;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;

/// How an application thread waits for an operation: it polls while spinning, then while yielding, and then parks
/// and leaves the polling to the progress thread.
public final class Waiting {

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
    /// The threads that have parked and have not been woken to look again.
    private final IdentityHashMap<Thread, Operation> sleepers = new IdentityHashMap<>();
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
        sleepers.keySet().forEach(LockSupport::unpark);
        sleepers.clear();
    }

    /// Needs the lock, as the next three do.
    void addSleeper(Operation operation) {
        if (sleepers.put(Thread.currentThread(), operation) != null) return;
        sleeperCount = sleepers.size();
        engine.deadlocks.onMovement();
        engine.wakeProgressThread();
    }

    void removeSleeper() {
        sleepers.remove(Thread.currentThread());
        sleeperCount = sleepers.size();
        engine.deadlocks.onMovement();
    }

    Map<Thread, Operation> sleepers() {
        return new HashMap<>(sleepers);
    }

    /// Returns whether there are sleepers, and none has a reason to wake.
    boolean areAllStuck() {
        for (Map.Entry<Thread, Operation> sleeper : sleepers().entrySet()) {
            Operation operation = sleeper.getValue();
            if (sleeper.getKey().isInterrupted() || operation.isDone() || operation.poll()) return false;
        }
        return !sleepers.isEmpty();
    }

    /// For the progress thread: returns how many threads sleep, and tells `visitor` of each under the lock.
    int visitSleepers(BiConsumer<Thread, Operation> visitor) {
        if (!hasSleepers()) return 0;
        Lease lease = lock.lockInBackground();
        try {
            sleepers.forEach(visitor);
            return sleepers.size();
        } finally {
            lock.unlock(lease);
        }
    }

    /// Returns false if the thread was interrupted first.
    private boolean await(Operation operation, boolean sweep) {
        Recorder recorder = engine.recorder;
        return recorder == null ? awaitUnrecorded(operation, sweep) : recorder.await(operation, sweep);
    }

    boolean awaitUnrecorded(Operation operation, boolean sweep) {
        boolean slept = false;
        int idle = 0;
        int spins = spinning.spins();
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
                sleep(operation, slept); // Yielding would only pass its carrier to other waiters.
                slept = true;
            } else {
                long now = System.nanoTime();
                if (idle == spins + 1) yieldUntil = now + YIELD_NANOS;
                if (now - yieldUntil < 0) {
                    spinning.yieldAt(now);
                } else {
                    sleep(operation, slept);
                    slept = true;
                }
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

    private void sleep(Operation operation, boolean again) {
        if (!again) operation.parkedNanos = System.nanoTime();
        Lease lease = lock.lock();
        try {
            if (operation.isDone() || !engine.isRunning(operation)) return;
            operation.checkPeers();
            if (operation.isDone() || operation.poll()) return;
            operation.addSleeper(Thread.currentThread());
            operation.onUnwatched();
            addSleeper(operation);
        } finally {
            lock.unlock(lease);
        }
        LockSupport.park(operation);
        lease = lock.lock();
        removeSleeper();
        lock.unlock(lease);
    }

    private HocketException interrupted(String consequence) {
        return new HocketException(
                "rank %d: the thread was interrupted while it waited; %s".formatted(engine.worldRank(), consequence),
                new InterruptedException());
    }
}
