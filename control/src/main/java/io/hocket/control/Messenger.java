package io.hocket.control;

import io.hocket.HocketException;
import io.hocket.ProcessName;
import io.hocket.RankFailedException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// Blocking sends and receives over [Streams], for any number of threads. Whichever thread waits drains every inbound
/// stream, so two ranks that send to each other cannot deadlock.
final class Messenger implements AutoCloseable {
    /// Longer than a peer's shortest sleeps, so that two busy ranks do not take turns to sleep.
    private static final long YIELD_NANOS = 500_000;

    /// How long the last message of a rank that has left may take to show.
    private static final long LAST_WORDS_NANOS = 1_000_000_000;

    private final ProcessName self;
    private final int rank;
    private final IntPredicate hasLeft;
    private final ControlClient client;
    private final List<Integer> endpoints;
    private final ReentrantLock lock;

    private final Inbox inbox;
    private final Map<Tag, int[]> framesSent = new EnumMap<>(Tag.class);
    private @Nullable Streams streams;
    private boolean closed;

    Messenger(Seat seat, ProcessName self, IntPredicate hasLeft) {
        this.self = self;
        this.rank = self.rank();
        this.hasLeft = hasLeft;
        this.client = seat.client();
        this.endpoints = seat.endpoints();
        this.lock = client.lock;
        this.inbox = new Inbox(self, endpoints.size());
    }

    /// Needs the lock.
    private Streams streams() {
        if (streams == null) streams = client.lend();
        return streams;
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
                    int position = offer(tag, destinations[i], route, message, sent[i]);
                    progressed |= position > sent[i];
                    sent[i] = position;
                    if (position < message.length) awaited = destinations[i];
                    done &= position == message.length;
                }
                return done;
            }
        });
    }

    /// Sends as much of `message` from `position` on as the stream takes now, and returns the new position.
    private int offer(Tag tag, int destination, Route route, byte[] message, int position) {
        Streams.Outbound stream = streams().to(tag, endpoints.get(destination));
        int[] sequences = framesSent.computeIfAbsent(tag, _ -> new int[endpoints.size()]);
        while (position < message.length) {
            int bytes = stream.offer(
                    new Frame(self.job(), route, sequences[destination], message.length, position), message);
            if (bytes == 0) break;
            sequences[destination]++;
            position += bytes;
        }
        return position;
    }

    /// Returns one message from each of `sources`. Meanwhile the driver makes the streams back to them.
    byte[][] receive(Tag tag, int[] sources, long group, boolean fromLeader) {
        byte[][] messages = new byte[sources.length][];
        await(new Wait() {
            private boolean opened;
            private int received;

            @Override
            boolean attempt() {
                if (!opened) for (int source : sources) streams().to(tag, endpoints.get(source));
                opened = true;
                for (; received < sources.length; received++) {
                    awaited = sources[received];
                    byte[] message = inbox.take(new Route(group, awaited, fromLeader));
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

        /// A rank that the last attempt had to wait for.
        int awaited;

        /// Does what can be done without blocking, and returns whether the wait is over. Runs under the lock.
        abstract boolean attempt();
    }

    private void await(Wait wait) {
        Backoff backoff = new Backoff(YIELD_NANOS);
        int departed = -1;
        long departedNanos = 0;
        while (!step(wait)) {
            if (departed == wait.awaited && System.nanoTime() - departedNanos > LAST_WORDS_NANOS) {
                throw new RankFailedException(
                        new ProcessName(self.job(), departed),
                        "rank %d: rank %d has left the job, but this call still waits for it"
                                .formatted(rank, departed));
            }
            if (wait.progressed) {
                backoff.reset();
            } else if (backoff.pause() && departed != wait.awaited && hasLeft.test(wait.awaited)) {
                departed = wait.awaited;
                departedNanos = System.nanoTime();
            }
        }
    }

    private boolean step(Wait wait) {
        lock.lock();
        try {
            if (closed) throw new HocketException("rank " + rank + ": the control plane is closed");
            checkInterrupt(); // Before Aeron runs: it maps files, which an interrupted thread cannot do.
            try {
                wait.progressed = streams().poll(inbox);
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
            return inbox.pending();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            if (!closed && streams != null) client.takeBack();
            closed = true;
        } finally {
            lock.unlock();
        }
    }
}
