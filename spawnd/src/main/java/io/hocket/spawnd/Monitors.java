package io.hocket.spawnd;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/// Bounded waits on a monitor.
final class Monitors {
    private Monitors() {}

    /// Waits until `condition` holds or the time is up. The caller holds `monitor`.
    static void awaitAtMost(Object monitor, Duration limit, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        for (long left; !condition.getAsBoolean() && (left = deadline - System.nanoTime()) > 0; ) {
            TimeUnit.NANOSECONDS.timedWait(monitor, left);
        }
    }
}
