package io.hocket.control;

import io.aeron.Aeron;
import io.aeron.CommonContext;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.Header;
import io.hocket.HocketException;
import io.hocket.ProcessName;
import org.agrona.DirectBuffer;
import org.agrona.ErrorHandler;
import org.agrona.concurrent.NoOpLock;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/// A rank's Aeron client and its streams. No call blocks, and nothing moves except in [#poll]. Not thread-safe.
///
/// There is one stream for each job, tag and destination. Its senders share one log, so the number of logs grows with
/// the ranks rather than with the pairs. The driver keeps a log until its reader has drained it, even if every sender
/// has closed.
@SuppressWarnings("EnumOrdinal") // Tags index arrays.
final class Streams implements AutoCloseable {
    private static final Tag[] TAGS = Tag.values();
    private static final int FRAMES_PER_POLL = 64;

    private final ProcessName self;
    private final Aeron aeron;
    private final Inbox inbox;
    private final Inbound[] inbound = new Inbound[TAGS.length];
    private final @Nullable Outbound[] outbound;
    private final UnsafeBuffer header = new UnsafeBuffer(new byte[Frame.HEADER_BYTES]);
    private final Failure failure = new Failure();

    /// Connects to a driver that is running.
    Streams(DriverFolder folder, ProcessName self, int size) {
        this.self = self;
        this.inbox = new Inbox(self, size);
        this.outbound = new Outbound[size * TAGS.length];
        this.aeron = Aeron.connect(new Aeron.Context()
                .aeronDirectoryName(folder.aeronDirectory())
                .driverTimeoutMs(DriverFolder.TIMEOUT.toMillis())
                .useConductorAgentInvoker(true)
                .clientLock(NoOpLock.INSTANCE)
                .errorHandler(failure));
        for (Tag tag : TAGS) inbound[tag.ordinal()] = new Inbound(tag);
    }

    /// Returns the id of a stream. The multiplier (Fibonacci hashing) puts jobs with near ids far apart.
    static int streamId(long job, Tag tag, int destination) {
        return (int) ((job * 0x9E3779B97F4A7C15L) >>> 32) + index(tag, destination);
    }

    private static int index(Tag tag, int destination) {
        return destination * TAGS.length + tag.ordinal();
    }

    Inbox inbox() {
        return inbox;
    }

    /// Reads the driver's events and every inbound stream, and returns whether any frame arrived.
    ///
    /// @throws HocketException from the first error on, since a message may be missing after it
    boolean poll() {
        failure.check();
        // Every client sees every client's events, one for each invocation, so a backlog must be read in one go.
        while (aeron.conductorAgentInvoker().invoke() > 0) failure.check();
        failure.check();
        int frames = 0;
        for (Inbound stream : inbound) frames += stream.poll();
        failure.check();
        return frames > 0;
    }

    /// Returns the stream to `destination`. The first call asks the driver for it, and does not await the answer.
    Outbound to(Tag tag, int destination) {
        Outbound stream = outbound[index(tag, destination)];
        if (stream == null) {
            stream = new Outbound(streamId(self.job(), tag, destination));
            outbound[index(tag, destination)] = stream;
        }
        return stream;
    }

    @Override
    public void close() {
        aeron.close();
    }

    final class Outbound {
        private final long registration;
        private @Nullable Publication publication;
        private int sequence;

        private Outbound(int streamId) {
            registration = aeron.asyncAddPublication(CommonContext.IPC_CHANNEL, streamId);
        }

        /// Sends as much of `message` from `position` on as the stream takes now, and returns the new position.
        int offer(Route route, byte[] message, int position) {
            if (publication == null) publication = aeron.getPublication(registration);
            if (publication == null) return position;
            UnsafeBuffer body = new UnsafeBuffer(message);
            while (position < message.length) {
                int bytes = Math.min(message.length - position, publication.maxPayloadLength() - Frame.HEADER_BYTES);
                new Frame(self.job(), route, sequence, message.length, position).write(header);
                long result = publication.offer(header, 0, Frame.HEADER_BYTES, body, position, bytes);
                if (result == Publication.CLOSED || result == Publication.MAX_POSITION_EXCEEDED) {
                    throw new HocketException("a control stream ended: " + Publication.errorString(result));
                }
                if (result < 0) break;
                sequence++;
                position += bytes;
            }
            return position;
        }
    }

    private final class Inbound implements FragmentHandler {
        private final Tag tag;
        private final long registration;
        private @Nullable Subscription subscription;

        Inbound(Tag tag) {
            this.tag = tag;
            registration =
                    aeron.asyncAddSubscription(CommonContext.IPC_CHANNEL, streamId(self.job(), tag, self.rank()));
        }

        int poll() {
            if (subscription == null) subscription = aeron.getSubscription(registration);
            return subscription == null ? 0 : subscription.poll(this, FRAMES_PER_POLL);
        }

        @Override
        public void onFragment(DirectBuffer buffer, int offset, int length, Header aeronHeader) {
            inbox.add(tag, buffer, offset, length);
        }
    }

    /// Keeps the first error. Aeron hands errors to a callback, those of a fragment handler too, and carries on.
    private static final class Failure implements ErrorHandler {
        private @Nullable Throwable first;

        @Override
        public void onError(Throwable error) {
            if (first == null) first = error;
        }

        void check() {
            if (first != null) throw new HocketException(String.valueOf(first.getMessage()), first);
        }
    }
}
