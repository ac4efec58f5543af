package io.hocket.control;

import io.hocket.HocketException;
import io.hocket.shaded.aeron.Aeron;
import io.hocket.shaded.aeron.CommonContext;
import io.hocket.shaded.aeron.Publication;
import io.hocket.shaded.aeron.Subscription;
import io.hocket.shaded.agrona.ErrorHandler;
import io.hocket.shaded.agrona.concurrent.UnsafeBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// A process's Aeron client and its streams. No call blocks, and nothing moves except in [#poll]. Not thread-safe.
///
/// There is one stream for each tag and destination, and it serves job after job, because making one takes
/// milliseconds. Its senders share one log, so the number of logs grows with the processes rather than with the pairs.
/// The driver keeps a log until its reader has drained it, even if every sender has closed.
@SuppressWarnings("EnumOrdinal") // Tags index arrays.
final class Streams implements AutoCloseable {
    private static final Tag[] TAGS = Tag.values();
    private static final int FRAMES_PER_POLL = 64;

    private final Aeron aeron;
    private final Inbound[] inbound = new Inbound[TAGS.length];
    private final Map<Integer, Outbound> outbound = new HashMap<>();
    private final UnsafeBuffer header = new UnsafeBuffer(new byte[Frame.HEADER_BYTES]);
    private final Failure failure = new Failure();

    /// Connects to a driver that is running.
    Streams(DriverFolder folder, int endpoint, LongConsumer onConnected) {
        this.aeron =
                Aeron.connect(Drivers.clientContext(folder.aeronDirectory()).errorHandler(failure));
        onConnected.accept(aeron.clientId());
        for (Tag tag : TAGS) inbound[tag.ordinal()] = new Inbound(tag, endpoint);
    }

    private static int streamId(Tag tag, int endpoint) {
        return endpoint * TAGS.length + tag.ordinal() + 1;
    }

    /// Reads the driver's events and every inbound stream, and returns whether any frame arrived.
    ///
    /// @throws HocketException from the first error on, since a message may be missing after it
    boolean poll(Inbox inbox) {
        readEvents();
        int frames = 0;
        for (Inbound stream : inbound) frames += stream.poll(inbox);
        failure.check();
        return frames > 0;
    }

    void readEvents() {
        failure.check();
        // Every client sees every client's events, one for each invocation, so a backlog must be read in one go.
        while (Drivers.work(aeron.conductorAgentInvoker(), failure) > 0) failure.check();
        failure.check();
    }

    /// Returns the stream to `endpoint`. The first call asks the driver for it, and does not await the answer.
    Outbound to(Tag tag, int endpoint) {
        Outbound stream = outbound.get(streamId(tag, endpoint));
        if (stream == null) {
            stream = new Outbound(streamId(tag, endpoint));
            outbound.put(streamId(tag, endpoint), stream);
        }
        return stream;
    }

    /// Lets go of the streams to processes that have ended. No job may be using them.
    void closeUnread() {
        outbound.values().removeIf(Outbound::closeIfUnread);
    }

    @Override
    public void close() {
        aeron.close();
    }

    final class Outbound {
        private final long registration;
        private @Nullable Publication publication;

        private Outbound(int streamId) {
            registration = aeron.asyncAddPublication(CommonContext.IPC_CHANNEL, streamId);
        }

        /// Sends the piece of `message` that `frame` begins, and returns its size, or zero if there is no room now.
        int offer(Frame frame, byte[] message) {
            if (publication == null) publication = aeron.getPublication(registration);
            if (publication == null) return 0;
            int bytes =
                    Math.min(message.length - frame.position(), publication.maxPayloadLength() - Frame.HEADER_BYTES);
            frame.write(header);
            long result = publication.offer(
                    header, 0, Frame.HEADER_BYTES, new UnsafeBuffer(message), frame.position(), bytes);
            if (result == Publication.CLOSED || result == Publication.MAX_POSITION_EXCEEDED) {
                throw new HocketException("a control stream ended: " + Publication.errorString(result));
            }
            return result < 0 ? 0 : bytes;
        }

        private boolean closeIfUnread() {
            if (publication == null) publication = aeron.getPublication(registration);
            if (publication == null || publication.isConnected()) return false;
            aeron.asyncRemovePublication(registration);
            return true;
        }
    }

    private final class Inbound {
        private final Tag tag;
        private final long registration;
        private @Nullable Subscription subscription;

        Inbound(Tag tag, int endpoint) {
            this.tag = tag;
            registration = aeron.asyncAddSubscription(CommonContext.IPC_CHANNEL, streamId(tag, endpoint));
        }

        int poll(Inbox inbox) {
            if (subscription == null) subscription = aeron.getSubscription(registration);
            if (subscription == null) return 0;
            return subscription.poll(
                    (buffer, offset, length, _) -> inbox.add(tag, buffer, offset, length), FRAMES_PER_POLL);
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
