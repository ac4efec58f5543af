package io.hocket.transport.udp;

import io.hocket.core.net.Network;
import java.io.IOException;
import java.nio.ByteBuffer;

/// 128 random bits.
record Key(long high, long low) {
    static final int BYTES = 16;

    static Key random() throws IOException {
        return read(ByteBuffer.wrap(Network.secret(BYTES)));
    }

    static Key read(ByteBuffer in) {
        return new Key(in.getLong(), in.getLong());
    }

    ByteBuffer write(ByteBuffer out) {
        return out.putLong(high).putLong(low);
    }

    /// Takes the same time wherever the two differ.
    boolean matches(Key other) {
        return ((high ^ other.high) | (low ^ other.low)) == 0;
    }

    /// Returns the key of the packets that go against a connection's data.
    Key reversed() {
        return new Key(low, high);
    }
}
