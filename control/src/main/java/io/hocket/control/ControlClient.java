package io.hocket.control;

import io.hocket.HocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// A process's connection to its host's [ControlDriver], which one job after another uses. It connects on first use.
/// Thread-safe.
public final class ControlClient implements AutoCloseable {
    private static final long DRIVER_POLL_NANOS = 2_000_000;

    /// Two minutes. Counted in polls so that the time for which a job is suspended does not count.
    private static final int DRIVER_POLLS = 60_000;

    /// Guards the streams.
    final ReentrantLock lock = new ReentrantLock();

    private final DriverFolder folder;
    private final int endpoint;
    private final Runnable summon;
    private final LongConsumer onConnected;
    private @Nullable Streams streams;
    private boolean inUse;

    /// @param endpoint a number that no other client of the driver has
    /// @param summon has the driver started or woken, before each job first uses it
    /// @param onConnected takes the id by which [ControlDriver#closeClient] knows this
    public ControlClient(Path folder, int endpoint, Runnable summon, LongConsumer onConnected) {
        this.summon = summon;
        this.folder = new DriverFolder(folder);
        this.endpoint = endpoint;
        this.onConnected = onConnected;
    }

    /// Gives the streams to a job, once the driver has appeared. Needs the lock.
    Streams lend() {
        summon.run();
        if (streams == null) {
            JvmFlags.requireForAeron();
            awaitDriver();
            streams = new Streams(folder, endpoint, onConnected);
        }
        inUse = true;
        return streams;
    }

    /// Needs the lock.
    void takeBack() {
        inUse = false;
    }

    private void awaitDriver() {
        for (int polls = 0; !Files.exists(folder.readyFile()); polls++) {
            if (polls == DRIVER_POLLS) {
                throw new HocketException("no control driver appeared in " + folder.path() + " within two minutes");
            }
            if (Thread.currentThread().isInterrupted())
                throw new HocketException("interrupted while waiting for the control driver");
            LockSupport.parkNanos(DRIVER_POLL_NANOS);
        }
    }

    /// Reads the driver's events, which would otherwise overrun a process that makes no call for long. Returns whether
    /// the client still works.
    public boolean keepUp() {
        lock.lock();
        try {
            if (streams == null) return true;
            streams.readEvents();
            if (!inUse) streams.closeUnread();
            return true;
        } catch (RuntimeException keptForTheNextCall) {
            return false;
        } finally {
            lock.unlock();
        }
    }

    /// Leaves the driver. Peers can still read what was sent.
    @Override
    public void close() {
        lock.lock();
        try {
            if (streams != null) streams.close();
        } finally {
            lock.unlock();
        }
    }
}
