package io.hocket.control;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hocket.shaded.agrona.DirectBuffer;
import io.hocket.shaded.agrona.MutableDirectBuffer;

/// The header of one piece of a message. The sender writes all of it, and Aeron publishes it with the piece.
///
///     offset  little-endian  holds
///          0  long           job
///          8  long           group key
///         16  int            sender's rank in the world
///         20  int            sequence
///         24  int            message length
///         28  int            position
///         32  byte           1 from a leader, 0 to a leader
///
/// @param job the job of both sender and receiver
/// @param route what the message is for
/// @param sequence the number of frames that this sender has put on this stream before
/// @param messageBytes the length of the whole message
/// @param position where this piece starts in the message
record Frame(long job, Route route, int sequence, int messageBytes, int position) {
    static final int HEADER_BYTES = 33;

    static Frame read(DirectBuffer buffer, int at) {
        return new Frame(
                buffer.getLong(at, LITTLE_ENDIAN),
                new Route(
                        buffer.getLong(at + 8, LITTLE_ENDIAN),
                        buffer.getInt(at + 16, LITTLE_ENDIAN),
                        buffer.getByte(at + 32) != 0),
                buffer.getInt(at + 20, LITTLE_ENDIAN),
                buffer.getInt(at + 24, LITTLE_ENDIAN),
                buffer.getInt(at + 28, LITTLE_ENDIAN));
    }

    void write(MutableDirectBuffer buffer) {
        buffer.putLong(0, job, LITTLE_ENDIAN);
        buffer.putLong(8, route.group(), LITTLE_ENDIAN);
        buffer.putInt(16, route.source(), LITTLE_ENDIAN);
        buffer.putInt(20, sequence, LITTLE_ENDIAN);
        buffer.putInt(24, messageBytes, LITTLE_ENDIAN);
        buffer.putInt(28, position, LITTLE_ENDIAN);
        buffer.putByte(32, (byte) (route.fromLeader() ? 1 : 0));
    }
}
