package io.hocket.control;

import java.util.concurrent.locks.LockSupport;

/// Waits for something that cannot wake a sleeper. Each sleep is a fraction of the time already waited, so a short
/// wait ends promptly and a long one costs almost nothing. For one thread.
final class Backoff {
    private static final int SPINS = 20;
    private static final long SHORTEST_SLEEP_NANOS = 20_000;
    private static final long LONGEST_SLEEP_NANOS = 20_000_000;
    private static final int WAIT_TO_SLEEP_RATIO = 8;

    private final long yieldNanos;
    private int spins;
    private long startNanos;

    /// Creates a back-off that stays awake for the first `yieldNanos` of each wait.
    Backoff(long yieldNanos) {
        this.yieldNanos = yieldNanos;
    }

    /// Starts a new wait.
    void reset() {
        spins = 0;
    }

    /// Pauses, and returns whether it slept.
    @SuppressWarnings("ThreadPriorityCheck") // Yielding only saves time; nothing depends on it.
    boolean pause() {
        if (spins < SPINS) {
            if (++spins == SPINS) startNanos = System.nanoTime();
            Thread.onSpinWait();
            return false;
        }
        long waitedNanos = System.nanoTime() - startNanos;
        if (waitedNanos < yieldNanos) {
            Thread.yield();
            return false;
        }
        LockSupport.parkNanos(Math.clamp(waitedNanos / WAIT_TO_SLEEP_RATIO, SHORTEST_SLEEP_NANOS, LONGEST_SLEEP_NANOS));
        return true;
    }
}
