package io.hocket.runtime.rendezvous;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hocket.core.net.Network;
import io.hocket.spawnd.client.Fields;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/// A connection between two ranks that have proved to each other that they hold the secret.
///
/// The listener sends a greeting and a nonce; the caller a nonce and its proof; the listener its proof. A proof is an
/// HMAC of the side, both nonces and the address that was called, so it is of no use in another connection, and a
/// stranger at a wrong address cannot pass it on. Then each sends its [Identity], and frames follow: kind, length,
/// body.
final class Line {
    /// Room for 4 KiB from each of 65,536 ranks.
    private static final int MAX_FRAME_BYTES = 256 << 20;

    private static final byte[] GREETING = "hocket/1".getBytes(US_ASCII);
    private static final String HMAC = "HmacSHA256";
    private static final int NONCE_BYTES = 16;
    private static final int PROOF_BYTES = 32;

    enum Kind {
        IDENTITY,
        /// To rank 0: where the caller listens for children, if it has any.
        ARRIVAL,
        /// From rank 0: where the caller's parent listens, or nothing if that is not known yet.
        DIRECTIONS,
        ADOPTED,
        REFUSED,
        /// Upwards: the ranks and bytes of a subtree.
        PARTS,
        /// Downwards: those of all ranks.
        ALL_PARTS,
        FAULT,
        STOP,
        /// Upwards: the whole subtree has left the job and is exiting.
        DONE
    }

    @SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
    record Frame(Kind kind, byte[] body) {
        Fields.Reader fields() {
            return new Fields.Reader(body);
        }
    }

    final Identity peer;
    private final Socket socket;
    private final DataInputStream in;

    private Line(Socket socket, Identity self) throws IOException {
        this.socket = socket;
        this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        socket.setSoTimeout(0); // A rank may be paused for any length of time.
        Network.watchForSilence(socket.getChannel());
        send(Kind.IDENTITY, self.write(new Fields.Writer()).toBytes());
        this.peer = Identity.read(receive().fields());
    }

    /// @param socket connected, and with the time for which to wait for each answer
    static Line call(Socket socket, byte[] secret, Identity self) throws IOException {
        if (!Arrays.equals(read(socket, GREETING.length), GREETING)) throw new IOException("it is no rank");
        byte[] theirs = read(socket, NONCE_BYTES);
        byte[] ours = Network.secret(NONCE_BYTES);
        byte[] subject = subject(theirs, ours, socket.getInetAddress(), socket.getPort());
        socket.getOutputStream().write(join(ours, proof(secret, 'c', subject)));
        verify(socket, proof(secret, 'l', subject));
        return new Line(socket, self);
    }

    static Line answer(Socket socket, byte[] secret, Identity self) throws IOException {
        byte[] ours = Network.secret(NONCE_BYTES);
        socket.getOutputStream().write(join(GREETING, ours));
        byte[] subject = subject(ours, read(socket, NONCE_BYTES), socket.getLocalAddress(), socket.getLocalPort());
        verify(socket, proof(secret, 'c', subject));
        socket.getOutputStream().write(proof(secret, 'l', subject));
        return new Line(socket, self);
    }

    @SuppressWarnings("EnumOrdinal") // The greeting stands for this numbering.
    synchronized void send(Kind kind, byte[] body) throws IOException {
        socket.getOutputStream()
                .write(new Fields.Writer().putInt(kind.ordinal()).putBytes(body).toBytes());
    }

    Frame receive() throws IOException {
        int kind = in.readInt();
        int length = in.readInt();
        if (kind < 0 || kind >= Kind.values().length || length < 0 || length > MAX_FRAME_BYTES) {
            throw new IOException("a malformed frame of kind " + kind + " and length " + length);
        }
        byte[] body = in.readNBytes(length);
        if (body.length < length) throw new EOFException();
        return new Frame(Kind.values()[kind], body);
    }

    void close() {
        close(socket);
    }

    static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException closedAllTheSame) {
            // Linux frees the descriptor whatever close returns.
        }
    }

    private static void verify(Socket socket, byte[] expected) throws IOException {
        if (!MessageDigest.isEqual(read(socket, PROOF_BYTES), expected)) throw new IOException("it has another secret");
    }

    private static byte[] read(Socket socket, int count) throws IOException {
        byte[] bytes = socket.getInputStream().readNBytes(count);
        if (bytes.length < count) throw new EOFException("it hung up, as a rank with another secret does");
        return bytes;
    }

    private static byte[] subject(byte[] listenerNonce, byte[] callerNonce, InetAddress address, int port) {
        return new Fields.Writer()
                .putBytes(join(listenerNonce, callerNonce))
                .putBytes(address.getAddress())
                .putInt(port)
                .toBytes();
    }

    private static byte[] proof(byte[] secret, char side, byte[] subject) throws IOException {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(secret, HMAC));
            mac.update((byte) side);
            return mac.doFinal(subject);
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private static byte[] join(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }
}
