package io.hocket.core.engine;

import io.hocket.core.transport.Doorbell;
import java.util.concurrent.locks.LockSupport;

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

    private final Engine engine;
    private final Doorbell doorbell;
    private final long tickNanos;
    private final Thread thread;
    private volatile boolean running = true;

    ProgressThread(Engine engine, Doorbell doorbell, boolean crowded) {
        this.engine = engine;
        this.doorbell = doorbell;
        this.tickNanos = crowded ? CROWDED_TICK_NANOS : TICK_NANOS;
        this.thread = Thread.ofPlatform().name("hocket-progress").daemon().unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    void wake() {
        LockSupport.unpark(thread);
        doorbell.ring();
    }

    void stop() {
        running = false;
        boolean interrupted = false;
        while (thread.isAlive()) {
            wake();
            try {
                thread.join(1);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
    }

    private void run() {
        try {
            while (running) {
                engine.askForAttention();
                if (!engine.waiting.hasSleepers()) LockSupport.parkNanos(tickNanos);
                if (isNeeded() && (engine.waiting.hasSleepers() || engine.seemsBusy())) serve();
            }
        } catch (RuntimeException | Error e) {
            engine.breakDown(e);
        }
    }

    private boolean isNeeded() {
        return running && (engine.waiting.hasSleepers() || engine.isNeglected());
    }

    private void serve() {
        long lastMoved = System.nanoTime();
        while (isNeeded()) {
            if (engine.sweepInBackground()) lastMoved = System.nanoTime();
            else if (System.nanoTime() - lastMoved < YIELD_NANOS) Thread.yield();
            else if (engine.waiting.hasSleepers() || engine.seemsBusy()) sleepUntilRung();
            else return;
        }
    }

    private void sleepUntilRung() {
        doorbell.arm();
        long nanos = FIRST_SLEEP_NANOS;
        while (!engine.sweepInBackground() && isNeeded() && !doorbell.sleep(nanos)) {
            nanos = Math.min(8 * nanos, engine.waiting.hasSleepers() ? LONGEST_SLEEP_NANOS : tickNanos);
        }
        doorbell.disarm();
    }
}
