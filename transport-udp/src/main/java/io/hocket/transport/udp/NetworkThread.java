package io.hocket.transport.udp;

import io.hocket.HocketException;
import io.hocket.core.Background;
import io.hocket.core.transport.Doorbell;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/// Does the transport's I/O while the engine does not, and so wakes a rank that sleeps.
///
/// While the engine polls, this thread only ticks. It must not wait on the sockets then, or every packet would wake it.
final class NetworkThread {
    private static final long TICK_NANOS = 1_000_000;

    /// The most that the end of a burst waits for more frames.
    private static final long BURST_TICK_NANOS = 200_000;

    private static final int TICKS_AFTER_BURST = 50;

    /// Aeron's timers run only when this thread wakes.
    private static final long BUSY_WAIT_MILLIS = 5;

    private static final long QUIET_WAIT_MILLIS = 100;
    private static final int BUSY_WAITS = 60;

    private final UdpTransport transport;
    private final Selector selector;
    private final Doorbell bell;
    private final Thread thread;
    private final Consumer<SelectionKey> serve = this::serve;

    private volatile boolean running = true;

    // Guarded by the transport's lock.
    private boolean selecting;
    private boolean parked;
    private int quickTicks;
    private long waitsSeen;

    NetworkThread(UdpTransport transport, Selector selector, Doorbell bell) {
        this.transport = transport;
        this.selector = selector;
        this.bell = bell;
        this.thread = Background.unstarted("hocket-network", this::run);
    }

    void start() {
        thread.start();
    }

    boolean isCurrent() {
        return thread.equals(Thread.currentThread());
    }

    void onInterestChanged() {
        if (selecting && !isCurrent()) selector.wakeup();
    }

    void onBurst() {
        if (quickTicks == 0) {
            onInterestChanged();
            LockSupport.unpark(thread);
        }
        quickTicks = TICKS_AFTER_BURST;
    }

    /// The engine's last poll before it sleeps comes after it has armed the bell.
    void onWait() {
        if (!parked || !bell.isArmed()) return;
        parked = false;
        LockSupport.unpark(thread);
    }

    private void run() {
        try {
            for (int quietWaits = 0; running; ) {
                Thread.interrupted(); // A program that interrupts every thread must not make this one spin or fail.
                long parkNanos = tick();
                if (parkNanos > 0) {
                    LockSupport.parkNanos(parkNanos);
                    quietWaits = 0;
                } else {
                    int ready = selector.select(serve, quietWaits < BUSY_WAITS ? BUSY_WAIT_MILLIS : QUIET_WAIT_MILLIS);
                    quietWaits = ready > 0 ? 0 : quietWaits + 1;
                }
            }
        } catch (IOException | RuntimeException | Error e) {
            transport.breakDown(e);
        }
    }

    /// Returns how long to park, or 0 to wait on the sockets.
    private long tick() throws IOException {
        transport.lock.lock();
        try {
            boolean polled = waitsSeen != transport.waits;
            waitsSeen = transport.waits;
            if (quickTicks > 0) quickTicks--;
            selecting = false;
            parked = quickTicks > 0 || (polled && !bell.isArmed());
            if (parked && !polled) selector.selectNow(serve);
            transport.tick();
            if (bell.isArmed()) quickTicks = 0;
            parked &= !bell.isArmed();
            selecting = !parked;
            return !parked ? 0 : quickTicks > 0 ? BURST_TICK_NANOS : TICK_NANOS;
        } finally {
            transport.lock.unlock();
        }
    }

    private void serve(SelectionKey key) {
        transport.lock.lock();
        try {
            if (key.isValid()) ((Watched) key.attachment()).onReady();
        } finally {
            transport.lock.unlock();
        }
    }

    /// Serves the sockets that are ready, on the caller's thread.
    void serveReady() {
        try {
            if (!selecting) selector.selectNow(serve);
        } catch (IOException e) {
            throw new HocketException("cannot poll the network: " + e.getMessage(), e);
        }
    }

    void stop() {
        running = false;
        selector.wakeup();
        LockSupport.unpark(thread);
        while (thread.isAlive()) LockSupport.parkNanos(50_000);
    }
}
