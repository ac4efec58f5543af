package io.hocket.runtime.rendezvous;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hocket.core.net.Network;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/// Finds a rank's parent in the [Tree]. Every rank calls rank 0, which adopts it or says where its parent listens.
final class Caller {
    /// For each of a rank's addresses, most of which may lead nowhere.
    private static final int ANSWER_MILLIS = 3000;

    private static final long MAX_PAUSE_MILLIS = 1000;

    private final Network network;
    private final Identity self;
    private final String ownInvitation;
    private volatile String obstacle = "";

    /// @param ownInvitation empty for a rank without children
    Caller(Network network, Identity self, String ownInvitation) {
        this.network = network;
        this.self = self;
        this.ownInvitation = ownInvitation;
    }

    /// Returns why the last call failed, or an empty string.
    String obstacle() {
        return obstacle;
    }

    /// @param root asked anew for each call
    /// @param patience for how long a rank's addresses may refuse or swallow calls
    Line findParent(Tree.Directory root, Duration patience) throws IOException, InterruptedException {
        Invitation parent = null;
        long lastSign = 0;
        for (long pause = 10; ; pause = Math.min(2 * pause, MAX_PAUSE_MILLIS)) {
            Invitation target = parent == null ? root.lookUp() : parent;
            if (lastSign == 0) lastSign = System.nanoTime();
            Line line = null;
            Line.Frame answer;
            try {
                line = call(target);
                line.send(Line.Kind.ARRIVAL, ownInvitation.getBytes(US_ASCII));
                answer = line.receive();
            } catch (IOException failure) {
                if (line != null) line.close();
                obstacle = "cannot reach %s at port %d of %s"
                        .formatted(parent == null ? "rank 0" : "its parent rank", target.port, failure.getMessage());
                if (failure instanceof Unanswered) lastSign = System.nanoTime();
                if (System.nanoTime() - lastSign > patience.toNanos()) throw new IOException(obstacle, failure);
                Thread.sleep(pause);
                continue;
            }
            obstacle = "";
            lastSign = System.nanoTime();
            if (answer.kind() == Line.Kind.ADOPTED) return line;
            line.close();
            String text = new String(answer.body(), US_ASCII);
            if (answer.kind() == Line.Kind.REFUSED) throw new IOException(text);
            if (text.isEmpty()) Thread.sleep(pause);
            else parent = Invitation.decode(text);
        }
    }

    private Line call(Invitation target) throws IOException {
        List<InetAddress> untried = new ArrayList<>(target.addresses);
        StringJoiner failures = new StringJoiner(", ");
        boolean unanswered = false;
        while (!untried.isEmpty()) {
            InetAddress address = network.choose(untried);
            untried.remove(address);
            Socket socket = SocketChannel.open().socket();
            boolean connected = false;
            try {
                socket.connect(new InetSocketAddress(address, target.port), ANSWER_MILLIS);
                connected = true;
                socket.setSoTimeout(ANSWER_MILLIS);
                return Line.call(socket, target.secret, self);
            } catch (IOException | UnsupportedAddressTypeException failure) {
                Line.close(socket);
                unanswered |= connected && failure instanceof SocketTimeoutException;
                failures.add(address.getHostAddress() + " (" + failure.getMessage() + ")");
            }
        }
        throw unanswered ? new Unanswered(failures.toString()) : new IOException(failures.toString());
    }

    /// The port is open, so the rank may only be busy or paused.
    private static final class Unanswered extends IOException {
        Unanswered(String message) {
            super(message);
        }
    }
}
