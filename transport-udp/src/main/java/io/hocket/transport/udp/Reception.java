package io.hocket.transport.udp;

import io.hocket.HocketException;
import io.hocket.core.net.Network;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/// Accepts connections, and passes on those that greet with the password. The rest are dropped and counted.
final class Reception implements Watched {
    private static final long GREETING_NANOS = 10_000_000_000L;

    /// Past this, the caller that has been silent for longest goes, so strangers cannot use up the descriptors.
    private static final int MAX_STRANGERS = 256;

    private final UdpTransport transport;
    private final ServerSocketChannel server;
    private final SequencedSet<Stranger> strangers = new LinkedHashSet<>();

    Reception(UdpTransport transport, ServerSocketChannel server) {
        this.transport = transport;
        this.server = server;
    }

    @Override
    public void onReady() {
        try {
            for (int left = MAX_STRANGERS; left > 0; left--) {
                SocketChannel caller = server.accept();
                if (caller == null) return;
                if (strangers.size() == MAX_STRANGERS) strangers.getFirst().dismiss();
                new Stranger(caller).begin();
            }
        } catch (IOException e) {
            throw new HocketException(
                    "cannot accept a connection from another host: " + e.getMessage()
                            + ". Raise `ulimit -n` if need be",
                    e);
        }
    }

    void tick(long nowNanos) {
        while (!strangers.isEmpty() && nowNanos - strangers.getFirst().arrivalNanos > GREETING_NANOS) {
            strangers.getFirst().dismiss();
        }
    }

    void close() {
        while (!strangers.isEmpty()) strangers.getFirst().dismiss();
        transport.closeSocket(server);
    }

    private final class Stranger implements Watched {
        private final SocketChannel channel;
        private final ByteBuffer said = ByteBuffer.allocate(Greeting.BYTES);
        private final long arrivalNanos = System.nanoTime();
        private @Nullable SelectionKey key;

        Stranger(SocketChannel channel) {
            this.channel = channel;
        }

        void begin() {
            strangers.add(this);
            try {
                Network.watchForSilence(channel);
                channel.configureBlocking(false);
                key = transport.watch(channel, SelectionKey.OP_READ, this);
                onReady();
            } catch (IOException e) {
                dismiss();
            }
        }

        @Override
        public void onReady() {
            try {
                if (channel.read(said) < 0) throw new EOFException();
                if (said.hasRemaining()) return;
                Greeting greeting = Greeting.read(said.flip())
                        .filter(read -> read.password().matches(transport.own.password()))
                        .orElseThrow(() -> new ProtocolException("not a peer"));
                Inbound inbound = new Inbound(transport, Objects.requireNonNull(key), greeting);
                strangers.remove(this);
                transport.admit(inbound);
            } catch (IOException e) {
                dismiss();
            }
        }

        void dismiss() {
            strangers.remove(this);
            transport.closeSocket(channel);
            transport.countStray();
        }
    }
}
