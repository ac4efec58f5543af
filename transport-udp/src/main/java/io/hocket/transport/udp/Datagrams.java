package io.hocket.transport.udp;

import io.hocket.HocketException;
import io.hocket.shaded.aeron.protocol.HeaderFlyweight;
import io.hocket.shaded.agrona.collections.Long2ObjectHashMap;
import io.hocket.shaded.agrona.concurrent.UnsafeBuffer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;

/// The endpoint's one UDP socket. Each packet starts with the key of its connection, and goes on as Aeron wrote it.
final class Datagrams implements Watched {
    static final int MAX_PACKET_BYTES = 8192;

    private static final int SOCKET_BUFFER_BYTES = 4 << 20;
    private static final int PACKETS_AT_A_TIME = 64;

    /// Takes the packets of one key.
    interface Reader {
        /// Returns false if the packet makes no sense.
        boolean onPacket(UnsafeBuffer packet, int bytes);
    }

    /// Where one half of a link sends its packets.
    record Route(Key key, InetSocketAddress to) {}

    private record Listening(long low, Reader reader) {}

    private final UdpTransport transport;
    private final DatagramChannel channel;
    private final Long2ObjectHashMap<Listening> readers = new Long2ObjectHashMap<>();
    private final ByteBuffer incoming = ByteBuffer.allocateDirect(Key.BYTES + MAX_PACKET_BYTES);
    private final ByteBuffer outgoing = ByteBuffer.allocateDirect(Key.BYTES + MAX_PACKET_BYTES);
    private final UnsafeBuffer packet = new UnsafeBuffer(incoming, Key.BYTES, MAX_PACKET_BYTES);

    long packetsSent;

    Datagrams(UdpTransport transport, DatagramChannel channel) throws IOException {
        this.transport = transport;
        this.channel = channel;
        channel.setOption(StandardSocketOptions.SO_RCVBUF, SOCKET_BUFFER_BYTES);
        channel.setOption(StandardSocketOptions.SO_SNDBUF, SOCKET_BUFFER_BYTES);
    }

    void listen(Key key, Reader reader) {
        readers.put(key.high(), new Listening(key.low(), reader));
    }

    void forget(Key key) {
        readers.remove(key.high());
    }

    /// Returns how many bytes went.
    int send(Route route, ByteBuffer bytes) {
        int length = bytes.remaining();
        route.key().write(outgoing.clear()).put(bytes).flip();
        try {
            if (channel.send(outgoing, route.to()) == 0) return 0;
        } catch (IOException noRouteJustNow) {
            // It counts as lost on the way, and is sent again. The connection beside it tells of a lasting fault.
        }
        packetsSent++;
        return length;
    }

    @Override
    public void onReady() {
        for (int left = PACKETS_AT_A_TIME; left > 0 && receive(); ) left--;
    }

    /// Takes in a packet, and returns whether there was one.
    boolean receive() {
        try {
            if (channel.receive(incoming.clear()) == null) return false;
        } catch (IOException e) {
            throw new HocketException("cannot read the UDP socket: " + e.getMessage(), e);
        }
        int bytes = incoming.position() - Key.BYTES;
        Listening listening = bytes < HeaderFlyweight.MIN_HEADER_LENGTH ? null : readers.get(incoming.getLong(0));
        boolean taken = listening != null
                && listening.low == incoming.getLong(Long.BYTES)
                && listening.reader.onPacket(packet, bytes);
        if (!taken) transport.countStray();
        return true;
    }

    void close() {
        transport.closeSocket(channel);
    }
}
