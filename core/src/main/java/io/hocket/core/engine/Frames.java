package io.hocket.core.engine;

import io.hocket.Type;

/// What the engine puts in a frame's three header words.
///
///     kind      first word           second word       third word  payload
///     EAGER     channel, type, kind  source, tag       size        the message's first part
///     ANNOUNCE  channel, type, kind  source, tag       size        send id, an object's first int, source location
///     DATA      kind                 receive id        -           the next part; id -1 continues the last EAGER
///     ABORT     kind                 receive id        -           - (the rest will never come)
///     ACCEPT    receive id, kind     send id           push bytes  shared location of the target
///     PUSHED    kind                 receive id        bytes       - (written straight into the target)
///     RELEASE   kind                 send id           -           - (the receiver needs the source no longer)
///     CANCEL    kind                 send id           -           -
///     REFUSE    kind                 send id           -           - (cancelled, or its communicator is closed)
///     CREDIT    kind                 -                 bytes       -
///     BOOKMARK  kind                 source            channel     - (no more messages will come on that channel)
///     GIVEN_UP  kind                 source            channel     - (the sender has begun to shrink the communicator)
///     SURVEY    wave, kind           survey id         seniority   findings, in an answer; see Deadlocks
///     FAREWELL  kind                 -                 -           - (no more frames will come)
///
/// A channel is the receiver's name for a context: the job's epoch, a generation and an id.
@SuppressWarnings("EnumOrdinal") // All ranks run the same build.
final class Frames {
    static final int EAGER = 0;
    static final int ANNOUNCE = 1;
    static final int DATA = 2;
    static final int ABORT = 3;
    static final int ACCEPT = 4;
    static final int PUSHED = 5;
    static final int RELEASE = 6;
    static final int CANCEL = 7;
    static final int REFUSE = 8;
    static final int CREDIT = 9;
    static final int BOOKMARK = 10;
    static final int FAREWELL = 11;
    static final int GIVEN_UP = 12;
    static final int SURVEY = 13;

    static final int LAST_EAGER = -1;
    static final int ANNOUNCE_PAYLOAD_BYTES = 2 * Long.BYTES;

    /// Far above any job's size, for a frame whose communicator is not yet known.
    static final int RANK_LIMIT = 1 << 24;

    private static final Type[] TYPES = Type.values();

    private Frames() {}

    static long eager(long channel, Type type) {
        return channel << 8 | (long) type.ordinal() << 4;
    }

    static long accept(int receiveId) {
        return (long) receiveId << 8 | ACCEPT;
    }

    static long survey(int code) {
        return (long) code << 8 | SURVEY;
    }

    static int kind(long first) {
        return (int) first & 0xf;
    }

    static boolean hasType(long first) {
        return ((int) first >> 4 & 0xf) < TYPES.length;
    }

    static Type type(long first) {
        return TYPES[(int) first >> 4 & 0xf];
    }

    /// Returns the channel, or the receive id of an ACCEPT.
    static long subject(long first) {
        return first >>> 8;
    }

    static long envelope(int source, int tag) {
        return (long) source << 32 | Integer.toUnsignedLong(tag);
    }

    static int source(long envelope) {
        return (int) (envelope >> 32);
    }

    static int tag(long envelope) {
        return (int) envelope;
    }
}
