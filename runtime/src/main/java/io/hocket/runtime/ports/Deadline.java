package io.hocket.runtime.ports;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/// When a timeout runs out.
record Deadline(long nanos) {
    static Deadline after(Duration timeout) {
        return new Deadline(
                System.nanoTime() + Math.clamp(TimeUnit.NANOSECONDS.convert(timeout), 0, Long.MAX_VALUE / 2));
    }

    Duration left() {
        return Duration.ofNanos(nanos - System.nanoTime());
    }

    boolean hasPassed() {
        return !left().isPositive();
    }
}
