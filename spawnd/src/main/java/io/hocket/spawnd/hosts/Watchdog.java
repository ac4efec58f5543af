package io.hocket.spawnd.hosts;

import io.hocket.core.Background;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/// Raises an alarm after a silence. It counts its own ticks, so a pause of this process is not held against the other.
final class Watchdog implements AutoCloseable {
    private static final ScheduledExecutorService CLOCK =
            Executors.newSingleThreadScheduledExecutor(task -> Background.unstarted("hocket-watchdog", task));

    private final AtomicLong silentSeconds = new AtomicLong();
    private final Future<?> ticks;

    Watchdog(long seconds, Runnable alarm) {
        ticks = CLOCK.scheduleWithFixedDelay(
                () -> {
                    if (silentSeconds.incrementAndGet() == seconds + 1) alarm.run();
                },
                0,
                1,
                TimeUnit.SECONDS);
    }

    void feed() {
        silentSeconds.set(0);
    }

    @Override
    public void close() {
        ticks.cancel(false);
    }
}
