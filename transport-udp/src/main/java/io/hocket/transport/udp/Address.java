package io.hocket.transport.udp;

import io.hocket.HocketException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// What a peer needs to reach an endpoint. Only the endpoint's own job, and jobs that it connects to, are told it.
///
/// @param id tells the endpoint from all others
/// @param password what a caller must say
/// @param answer what the endpoint says back, so that nothing is sent to another process that has got its port
record Address(long id, Key password, Key answer, int tcpPort, int udpPort, List<InetAddress> hosts) {
    byte[] toBytes() {
        ByteBuffer out = ByteBuffer.allocate(64 + 17 * hosts.size()).putLong(id);
        answer.write(password.write(out)).putChar((char) tcpPort).putChar((char) udpPort);
        for (InetAddress host : hosts) out.put((byte) host.getAddress().length).put(host.getAddress());
        return Arrays.copyOf(out.array(), out.position());
    }

    static Address read(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            return new Address(in.getLong(), Key.read(in), Key.read(in), in.getChar(), in.getChar(), readHosts(in));
        } catch (BufferUnderflowException | UnknownHostException e) {
            throw new HocketException("a peer's network address is malformed", e);
        }
    }

    private static List<InetAddress> readHosts(ByteBuffer in) throws UnknownHostException {
        List<InetAddress> hosts = new ArrayList<>();
        do {
            byte[] host = new byte[Byte.toUnsignedInt(in.get())];
            in.get(host);
            hosts.add(InetAddress.getByAddress(host));
        } while (in.hasRemaining());
        return hosts;
    }
}
