package io.hocket.runtime.ports;

import io.hocket.PortName;
import io.hocket.core.net.Network;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Fingerprint;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// How a caller on another host and a port show each other that they know its key, without saying it.
final class Knock {
    static final int BYTES = 32;

    private static final int CONNECT_MILLIS = 10_000;

    private Knock() {}

    static byte[] ofCaller(long key) {
        return digest(key, 0);
    }

    static byte[] ofPort(long key) {
        return digest(key, 1);
    }

    private static byte[] digest(long key, int side) {
        return Fingerprint.sha256(new Fields.Writer().putLong(key).putInt(side).toBytes());
    }

    /// Returns the route in the name of a port that listens at `tcpPort`.
    static String route(Network network, int tcpPort) {
        return network.addresses().stream().map(InetAddress::getHostAddress).collect(Collectors.joining(",")) + "/"
                + tcpPort;
    }

    /// Connects to a port, and waits until it is accepting and has answered.
    static Connection at(PortName port, Duration timeout) throws IOException {
        String[] route = port.route().split("/", 2);
        InetAddress address = Network.find()
                .choose(Stream.of(route[0].split(","))
                        .map(InetAddress::ofLiteral)
                        .toList());
        SocketChannel channel = SocketChannel.open();
        try {
            Network.watchForSilence(channel);
            Socket socket = channel.socket();
            try {
                socket.connect(new InetSocketAddress(address, Integer.parseInt(route[1])), CONNECT_MILLIS);
            } catch (SocketTimeoutException e) {
                throw new ConnectException(address.getHostAddress() + " does not answer; check the firewall");
            }
            socket.getOutputStream().write(ofCaller(port.key()));
            socket.setSoTimeout(Math.clamp(TimeUnit.MILLISECONDS.convert(timeout), 1, Integer.MAX_VALUE));
            if (!MessageDigest.isEqual(socket.getInputStream().readNBytes(BYTES), ofPort(port.key()))) {
                throw new EOFException("nothing there knows its key");
            }
            return new Connection(channel);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }
}
