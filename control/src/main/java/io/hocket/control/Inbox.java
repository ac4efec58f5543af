package io.hocket.control;

import io.hocket.HocketException;
import io.hocket.ProcessName;
import io.hocket.shaded.agrona.DirectBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Puts frames together into messages, and keeps each until it is taken. A route holds one message at most, because
/// a member's calls and its leader's answers alternate. Not thread-safe.
@SuppressWarnings("EnumOrdinal") // Tags index arrays.
final class Inbox {
    /// The longest message: the users' limit, and room for a [Call] before it.
    static final int MAX_BYTES = ControlGroup.MAX_BYTES + 64;

    private final ProcessName self;
    private final int size;
    private final int[][] nextSequence;
    private final Map<Route, Message> messages = new HashMap<>();

    private static final class Message {
        final byte[] bytes;
        int filled;

        Message(int length) {
            bytes = new byte[length];
        }
    }

    Inbox(ProcessName self, int size) {
        this.self = self;
        this.size = size;
        this.nextSequence = new int[Tag.values().length][size];
    }

    /// Adds a frame from the stream of `tag`.
    ///
    /// @throws HocketException if it is malformed, or if an earlier frame is missing
    void add(Tag tag, DirectBuffer buffer, int offset, int length) {
        if (length < Frame.HEADER_BYTES) throw malformed(tag, length + " bytes are too few for a header");
        Frame frame = Frame.read(buffer, offset);
        if (frame.job() != self.job()) return; // Left over from an earlier job.
        int source = frame.route().source();
        if (source < 0 || source >= size || frame.messageBytes() < 0 || frame.messageBytes() > MAX_BYTES) {
            throw malformed(tag, frame.toString());
        }
        int expected = nextSequence[tag.ordinal()][source]++;
        if (frame.sequence() != expected) {
            throw new HocketException("a control message from rank %d on %s was lost: frame %d came in place of %d"
                    .formatted(source, tag, frame.sequence(), expected));
        }
        Message message = messages.get(frame.route());
        if (message == null) {
            message = new Message(frame.messageBytes());
            messages.put(frame.route(), message);
        }
        int pieceBytes = length - Frame.HEADER_BYTES;
        if (frame.position() != message.filled
                || frame.messageBytes() != message.bytes.length
                || pieceBytes > message.bytes.length - message.filled) {
            throw malformed(tag, frame + " does not continue the " + message.filled + " bytes received");
        }
        buffer.getBytes(offset + Frame.HEADER_BYTES, message.bytes, message.filled, pieceBytes);
        message.filled += pieceBytes;
    }

    /// Removes and returns the message on `route`, if all of it has arrived.
    byte @Nullable [] take(Route route) {
        Message message = messages.get(route);
        if (message == null || message.filled < message.bytes.length) return null;
        messages.remove(route);
        return message.bytes;
    }

    /// Returns the number of messages, whole or not, that nobody has taken.
    int pending() {
        return messages.size();
    }

    private static HocketException malformed(Tag tag, String detail) {
        return new HocketException("a control frame on " + tag + " is malformed: " + detail);
    }
}
