package io.hocket.transport.udp;

import java.nio.ByteBuffer;
import java.util.Optional;

/// The first bytes on a connection. Each connection carries frames one way, from the caller.
///
/// The endpoint replies with its [Address#answer] and its MTU, and then with [Reply]s, all in words of 8 bytes.
///
/// @param password the one in the endpoint's address
/// @param caller the id of the caller's endpoint
/// @param packetKey starts each UDP packet that belongs to this connection
record Greeting(Key password, long caller, long lane, Key packetKey, int udpPort) {
    static final int BYTES = 60;
    static final int WELCOME_BYTES = Key.BYTES + Long.BYTES;

    private static final long VERSION = 0x486f636b65740001L;

    ByteBuffer toBytes() {
        ByteBuffer out = password.write(ByteBuffer.allocate(BYTES).putLong(VERSION));
        return packetKey
                .write(out.putLong(caller).putLong(lane))
                .putInt(udpPort)
                .flip();
    }

    static Optional<Greeting> read(ByteBuffer in) {
        if (in.getLong() != VERSION) return Optional.empty();
        return Optional.of(new Greeting(Key.read(in), in.getLong(), in.getLong(), Key.read(in), in.getInt() & 0xffff));
    }
}
