package io.hocket.runtime.ports;

import io.hocket.HocketException;
import io.hocket.Port;
import io.hocket.PortName;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Note;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// Swaps two roots' cards. Each method takes this side's and returns the other's.
///
/// At a port either side may run out of time, and the other must not be left half connected. So the caller confirms
/// that it has the cards, and then waits, with no timeout, for the port's last word.
public final class Introductions {
    private static final int MAGIC = 0x486f636b;
    private static final int MAX_SOCKET_BYTES = 4096;

    /// What a caller that is already waiting gets for its part, however short the port's timeout.
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(1);

    private Introductions() {}

    public static byte[] accept(@Nullable Port port, Duration timeout, byte[] ours) throws IOException {
        if (!(port instanceof OpenPort open))
            throw new HocketException("the root needs a port from Job.openPort, but has " + port);
        Deadline deadline = Deadline.after(timeout);
        for (Connection next; (next = open.accept(deadline)) != null; ) {
            try (Connection caller = next) {
                Duration patience = deadline.left().compareTo(LEAST_PATIENCE) > 0 ? deadline.left() : LEAST_PATIENCE;
                byte[] theirs = caller.receive(patience).body();
                caller.send(new Note(Note.Kind.CARDS, 0, ours));
                caller.receive(patience);
                caller.send(Note.of(Note.Kind.DONE, 0));
                return theirs;
            } catch (IOException callerGaveUp) {
                // The next one may not.
            }
        }
        throw new IOException("nothing connected to " + port + " within " + timeout.toMillis() + " ms");
    }

    public static byte[] connect(@Nullable PortName port, String host, Duration timeout, byte[] ours)
            throws IOException {
        if (port == null) throw new HocketException("the root needs a port's name");
        Path socket = PortFolder.find().socketOf(port);
        boolean isHere = port.host().equalsIgnoreCase(host) && (port.route().isEmpty() || Files.exists(socket));
        if (!isHere && port.route().isEmpty()) {
            throw new IOException(
                    "the port " + port + " is not on this host, " + host + ", and does not listen on the network");
        }
        try (Connection callee = isHere ? Connection.to(socket) : Knock.at(port, timeout)) {
            callee.send(new Note(Note.Kind.CARDS, 0, ours));
            byte[] theirs = callee.receive(timeout).body();
            callee.send(Note.of(Note.Kind.DONE, 0));
            callee.receive();
            return theirs;
        } catch (SocketTimeoutException e) {
            throw new IOException("the port " + port + " did not accept within " + timeout.toMillis() + " ms", e);
        } catch (InterruptedIOException e) {
            throw e;
        } catch (IOException e) {
            throw new IOException("the port " + port + " is closed, or stopped accepting (" + e.getMessage() + ")", e);
        }
    }

    /// Reads no byte more than the other side wrote.
    public static byte[] overSocket(Socket socket, byte[] ours) throws IOException {
        socket.getOutputStream()
                .write(new Fields.Writer().putInt(MAGIC).putBytes(ours).toBytes());
        DataInputStream in = new DataInputStream(socket.getInputStream());
        try {
            int length = in.readInt() == MAGIC ? in.readInt() : -1;
            if (length < 0 || length > MAX_SOCKET_BYTES)
                throw new IOException("the other end of the socket has not called Job.join");
            byte[] theirs = new byte[length];
            in.readFully(theirs);
            return theirs;
        } catch (EOFException e) {
            throw new IOException("the other end closed the socket", e);
        }
    }
}
