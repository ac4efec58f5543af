package io.hocket.control;

import io.hocket.HocketException;
import io.hocket.ProcessName;
import java.nio.file.Files;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/// Blocking sends and receives over [Streams], for any number of threads. Whichever thread waits drains every inbound
/// stream, so two ranks that send to each other cannot deadlock.
final class Messenger implements AutoCloseable {
    /// Longer than a peer's shortest sleeps, so that two busy ranks do not take turns to sleep.
    private static final long YIELD_NANOS = 500_000;

    private static final long DRIVER_POLL_NANOS = 2_000_000;

    /// Two minutes. Counted in polls so that the time for which a job is suspended does not count.
    private static final int DRIVER_POLLS = 60_000;

    private final int rank;
    private final Runnable failureCheck;
    private final ReentrantLock lock = new ReentrantLock();
    private final Streams streams;
    private boolean closed;

    /// Connects, once the driver has appeared.
    Messenger(DriverFolder folder, ProcessName self, int size, Runnable failureCheck) {
        this.rank = self.rank();
        this.failureCheck = failureCheck;
        awaitDriver(folder);
        try {
            this.streams = new Streams(folder, self, size);
        } catch (RuntimeException e) {
            throw failed(e);
        }
    }

    private void awaitDriver(DriverFolder folder) {
        for (int polls = 0; !Files.exists(folder.readyFile()); polls++) {
            if (polls == DRIVER_POLLS) {
                throw new HocketException(
                        "rank %d: no control driver appeared in %s within two minutes".formatted(rank, folder.path()));
            }
            checkInterrupt();
            failureCheck.run();
            LockSupport.parkNanos(DRIVER_POLL_NANOS);
        }
    }

    /// Sends a message, which is not empty, to all `destinations` side by side. Their streams are made together, and
    /// one that is slow does not delay the others.
    void send(Tag tag, int[] destinations, long group, boolean fromLeader, byte[] message) {
        Route route = new Route(group, rank, fromLeader);
        int[] sent = new int[destinations.length];
        await(new Wait() {
            @Override
            boolean attempt() {
                boolean done = true;
                for (int i = 0; i < sent.length; i++) {
                    int position = streams.to(tag, destinations[i]).offer(route, message, sent[i]);
                    progressed |= position > sent[i];
                    sent[i] = position;
                    done &= position == message.length;
                }
                return done;
            }
        });
    }

    /// Returns one message from each of `sources`. Meanwhile the driver makes the streams back to them.
    byte[][] receive(Tag tag, int[] sources, long group, boolean fromLeader) {
        byte[][] messages = new byte[sources.length][];
        await(new Wait() {
            private boolean opened;
            private int received;

            @Override
            boolean attempt() {
                if (!opened) for (int source : sources) streams.to(tag, source);
                opened = true;
                for (; received < sources.length; received++) {
                    byte[] message = streams.inbox().take(new Route(group, sources[received], fromLeader));
                    if (message == null) return false;
                    messages[received] = message;
                }
                return true;
            }
        });
        return messages;
    }

    private abstract static class Wait {
        boolean progressed;

        /// Does what can be done without blocking, and returns whether the wait is over. Runs under the lock.
        abstract boolean attempt();
    }

    private void await(Wait wait) {
        Backoff backoff = new Backoff(YIELD_NANOS);
        while (!step(wait)) {
            if (wait.progressed) backoff.reset();
            else if (backoff.pause()) failureCheck.run();
        }
    }

    private boolean step(Wait wait) {
        lock.lock();
        try {
            if (closed) throw new HocketException("rank " + rank + ": the control plane is closed");
            checkInterrupt(); // Before Aeron runs: it maps files, which an interrupted thread cannot do.
            try {
                wait.progressed = streams.poll();
                return wait.attempt();
            } catch (RuntimeException e) {
                throw failed(e);
            }
        } finally {
            lock.unlock();
        }
    }

    /// Throws if this thread is interrupted, and leaves it so.
    void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new HocketException("rank " + rank + ": interrupted while waiting on the control plane");
        }
    }

    private HocketException failed(RuntimeException cause) {
        return new HocketException("rank " + rank + ": the control plane failed: " + cause.getMessage(), cause);
    }

    /// Returns the number of messages that have arrived and that no call has taken.
    int pending() {
        lock.lock();
        try {
            return streams.inbox().pending();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            closed = true;
            streams.close();
        } finally {
            lock.unlock();
        }
    }
}
