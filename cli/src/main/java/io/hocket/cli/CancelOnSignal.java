package io.hocket.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/// While this is open, SIGINT, SIGTERM and SIGHUP cancel a job and wait for its end. The JVM then exits with that
/// signal's usual status.
final class CancelOnSignal extends Thread implements AutoCloseable {
    /// Bounds the wait, in case nobody reads the job's last words.
    private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(4);

    private final Runnable cancel;
    private final CountDownLatch finished = new CountDownLatch(1);

    CancelOnSignal(Runnable cancel) {
        super("hocket-cancel");
        this.cancel = cancel;
        Runtime.getRuntime().addShutdownHook(this);
    }

    @Override
    public void run() {
        if (finished.getCount() == 0) return;

        cancel.run();
        try {
            finished.await(TIME_TO_CLEAN_UP.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        finished.countDown();
    }
}
