package io.hocket.spawnd.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Optional;

/// What a rank tells its supervisor. On the socket, big-endian:
///
///     offset  field    holds
///          0  version  int, the protocol's version
///          4  kind     int, the ordinal of Kind
///          8  rank     int, the sender
///         12  lost     int, the peer whose loss caused a failure, or NOBODY
///         16  length   int, the bytes of text
///         20  text     UTF-8
public record Report(Kind kind, int rank, int lostPeer, String text) {
    public static final int NOBODY = -1;

    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 20;
    private static final int MAX_TEXT_CHARS = 32 * 1024;
    private static final String CUT = "\n\t[the middle is left out]\n";

    /// The most that an encoded report takes.
    public static final int MAX_BYTES = HEADER_BYTES + 3 * (MAX_TEXT_CHARS + CUT.length());

    /// The order is part of the protocol.
    public enum Kind {
        /// The JVM is up, and is about to run the program.
        STARTED,
        /// The rank has begun to join, and so waits for all the others.
        JOINED,
        LEFT,
        /// The text is a stack trace.
        THREW,
        /// The text says why the program cannot be run.
        UNRUNNABLE
    }

    public static Report of(Kind kind, int rank) {
        return new Report(kind, rank, NOBODY, "");
    }

    @SuppressWarnings("EnumOrdinal")
    public ByteBuffer encode() {
        byte[] bytes = shortText().getBytes(UTF_8);
        return ByteBuffer.allocate(HEADER_BYTES + bytes.length)
                .putInt(VERSION)
                .putInt(kind.ordinal())
                .putInt(rank)
                .putInt(lostPeer)
                .putInt(bytes.length)
                .put(bytes)
                .flip();
    }

    /// Takes a report from `bytes`, or leaves them untouched if it has not all arrived.
    public static Optional<Report> decode(ByteBuffer bytes) throws ProtocolException {
        if (bytes.remaining() < HEADER_BYTES) return Optional.empty();
        ByteBuffer frame = bytes.slice();
        int version = frame.getInt();
        if (version != VERSION) {
            throw new ProtocolException(
                    "a rank speaks version %d of the launch protocol, not %d.".formatted(version, VERSION)
                            + " Take the other build of Hocket off its class path.");
        }
        int kind = frame.getInt();
        int rank = frame.getInt();
        int lostPeer = frame.getInt();
        int length = frame.getInt();
        if (kind < 0 || kind >= Kind.values().length || length < 0 || length > MAX_BYTES - HEADER_BYTES) {
            throw new ProtocolException("a rank sent a report of kind %d and %d bytes".formatted(kind, length));
        }
        if (frame.remaining() < length) return Optional.empty();
        byte[] text = new byte[length];
        frame.get(text);
        bytes.position(bytes.position() + frame.position());
        return Optional.of(new Report(Kind.values()[kind], rank, lostPeer, new String(text, UTF_8)));
    }

    /// Keeps both ends, because a stack trace ends with its root cause.
    private String shortText() {
        if (text.length() <= MAX_TEXT_CHARS) return text;
        return text.substring(0, MAX_TEXT_CHARS / 2) + CUT + text.substring(text.length() - MAX_TEXT_CHARS / 2);
    }
}
