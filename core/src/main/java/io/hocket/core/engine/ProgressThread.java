package io.hocket.core.engine;

import io.hocket.core.Background;
import io.hocket.core.transport.Doorbell;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Moves messages while the application computes or sleeps.
///
/// While the application keeps calling, this thread only ticks, and never takes the lock. When a whole tick passes
/// without a call and there is work, or a waiter has parked, it polls, and sleeps on the doorbell between messages.
final class ProgressThread {
    private static final long TICK_NANOS = 2_000_000;
    private static final long CROWDED_TICK_NANOS = 8_000_000;
    private static final long YIELD_NANOS = 50_000;
    /// The most that the doorbell's race can delay a message.
    private static final long FIRST_SLEEP_NANOS = 200_000;
    private static final long LONGEST_SLEEP_NANOS = 250_000_000;

    private static final Executor THREADS = Background.pool("hocket-progress");

    private final Engine engine;
    private final Doorbell doorbell;
    private final Lookout lookout;
    private final long tickNanos;
    private final Semaphore ended = new Semaphore(1);
    private volatile @Nullable Thread thread;
    private volatile boolean running = true;

    ProgressThread(Engine engine, Doorbell doorbell, Lookout lookout, boolean crowded) {
        this.lookout = lookout;
        this.engine = engine;
        this.doorbell = doorbell;
        this.tickNanos = crowded ? CROWDED_TICK_NANOS : TICK_NANOS;
    }

    void start() {
        ended.acquireUninterruptibly();
        THREADS.execute(this::run);
    }

    void wake() {
        LockSupport.unpark(thread);
        doorbell.ring();
    }

    void stop() {
        if (!running) return; // The bell may be gone.
        running = false;
        wake();
        ended.acquireUninterruptibly();
        ended.release();
    }

    private void run() {
        thread = Thread.currentThread();
        try {
            while (running) {
                lookout.look();
                engine.askForAttention();
                if (!engine.waiting.hasSleepers()) LockSupport.parkNanos(tickNanos);
                if (isNeeded() && (engine.waiting.hasSleepers() || engine.seemsBusy())) serve();
            }
        } catch (RuntimeException | Error e) {
            engine.breakDown(e);
        } finally {
            thread = null;
            ended.release();
        }
    }

    private boolean isNeeded() {
        return running && (engine.waiting.hasSleepers() || engine.isNeglected());
    }

    private void serve() {
        long lastMoved = System.nanoTime();
        while (isNeeded()) {
            if (sweep()) lastMoved = System.nanoTime();
            else if (System.nanoTime() - lastMoved < YIELD_NANOS) Thread.yield();
            else if (engine.waiting.hasSleepers() || engine.seemsBusy()) sleepUntilRung();
            else return;
        }
    }

    private boolean sweep() {
        lookout.look();
        return engine.sweepInBackground();
    }

    private void sleepUntilRung() {
        doorbell.arm();
        long nanos = FIRST_SLEEP_NANOS;
        while (!sweep() && isNeeded() && !doorbell.sleep(nanos)) {
            nanos = Math.min(8 * nanos, longestSleepNanos());
        }
        doorbell.disarm();
    }

    /// A process that dies rings no bell.
    private long longestSleepNanos() {
        if (!engine.waiting.hasSleepers()) return tickNanos;
        if (engine.peers.watchesForDeaths()) return Peers.DEATH_CHECK_NANOS;
        return Math.min(lookout.periodNanos, LONGEST_SLEEP_NANOS);
    }
}
