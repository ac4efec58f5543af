package io.hocket.control;

import io.hocket.HocketException;
import io.hocket.shaded.aeron.CncFileDescriptor;
import io.hocket.shaded.aeron.DriverProxy;
import io.hocket.shaded.aeron.driver.MediaDriver;
import io.hocket.shaded.aeron.driver.ThreadingMode;
import io.hocket.shaded.agrona.IoUtil;
import io.hocket.shaded.agrona.concurrent.IdleStrategy;
import io.hocket.shaded.agrona.concurrent.broadcast.BroadcastBufferDescriptor;
import io.hocket.shaded.agrona.concurrent.ringbuffer.ManyToOneRingBuffer;
import java.io.File;
import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// The embedded Aeron media driver that serves the [ControlPlane]s on one host. It binds no network port.
public final class ControlDriver implements AutoCloseable {
    private static final int TERM_BYTES = 64 * 1024;
    private static final int FRAME_BYTES = TERM_BYTES / 8;

    /// Holds the driver's events that a rank misses while it computes: some 20,000 new publications.
    private static final int EVENT_BYTES = 4 * 1024 * 1024;

    private final MediaDriver driver;
    private final Path folder;
    private final Sleeper sleeper;
    private boolean closed;

    private ControlDriver(MediaDriver driver, Path folder, Sleeper sleeper) {
        this.sleeper = sleeper;
        this.driver = driver;
        this.folder = folder;
    }

    /// Starts a driver that owns `folder`, which is empty or else is created for this user alone.
    public static ControlDriver start(Path folder) {
        JvmFlags.requireForAeron();
        DriverFolder files = new DriverFolder(folder);
        MediaDriver driver = null;
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            Sleeper sleeper = new Sleeper();
            driver = MediaDriver.launch(context(files).sharedIdleStrategy(sleeper));
            Files.createFile(files.readyFile());
            return new ControlDriver(driver, folder, sleeper);
        } catch (IOException | RuntimeException e) {
            if (driver != null) driver.close();
            folder.toFile().delete(); // Only if it is empty: another driver may be using it.
            throw new HocketException("cannot start the control driver in " + folder + ": " + e, e);
        }
    }

    private static MediaDriver.Context context(DriverFolder files) {
        return Drivers.context(files.aeronDirectory())
                .threadingMode(ThreadingMode.SHARED)
                .sharedThreadFactory(Thread.ofPlatform().daemon().factory())
                .timerIntervalNs(TimeUnit.SECONDS.toNanos(4)) // Each tick counts as work, and so cuts sleeps short.
                .ipcTermBufferLength(TERM_BYTES)
                .ipcMtuLength(FRAME_BYTES)
                .toClientsBufferLength(EVENT_BYTES + BroadcastBufferDescriptor.TRAILER_LENGTH);
    }

    /// Frees what a client held whose process has ended.
    public synchronized void closeClient(long clientId) {
        if (closed) return;
        MappedByteBuffer cnc =
                IoUtil.mapExistingFile(new File(driver.aeronDirectoryName(), CncFileDescriptor.CNC_FILE), "cnc");
        try {
            var commands = CncFileDescriptor.createToDriverBuffer(cnc, CncFileDescriptor.createMetaDataBuffer(cnc));
            new DriverProxy(new ManyToOneRingBuffer(commands), clientId).clientClose();
        } finally {
            IoUtil.unmap(cnc);
        }
    }

    /// Cuts a long sleep short, because ranks are about to ask for streams.
    public void expectWork() {
        sleeper.wake();
    }

    /// Lets the driver take a second to answer, until [#expectWork], so that an idle host hardly wakes.
    public void rest() {
        sleeper.resting = true;
    }

    /// Stops the driver and deletes its folder. May be repeated.
    @Override
    public synchronized void close() {
        closed = true;
        boolean interrupted = Thread.interrupted(); // Aeron would not wait for its thread.
        try {
            sleeper.wake();
            driver.close();
        } finally {
            IoUtil.delete(folder.toFile(), true);
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    /// Never yields in a loop: the cores belong to the ranks.
    private static final class Sleeper implements IdleStrategy {
        private static final long DROWSY_NANOS = 8_000_000;
        private static final long REST_NANOS = 1_000_000_000;

        private final Backoff backoff = new Backoff(0);
        private volatile @Nullable Thread thread;
        private volatile long lastBusyNanos;
        private volatile boolean woken;
        private volatile boolean resting;

        void wake() {
            if (!resting && System.nanoTime() - lastBusyNanos < DROWSY_NANOS) return;
            resting = false;
            woken = true;
            LockSupport.unpark(thread);
        }

        @Override
        public void idle(int workCount) {
            if (workCount > 0 || woken) reset();
            else idle();
        }

        @Override
        public void idle() {
            if (resting) LockSupport.parkNanos(REST_NANOS);
            else backoff.pause();
        }

        @Override
        public void reset() {
            thread = Thread.currentThread();
            woken = false;
            lastBusyNanos = System.nanoTime();
            backoff.reset();
        }
    }
}
