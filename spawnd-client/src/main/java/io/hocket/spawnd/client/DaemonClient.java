package io.hocket.spawnd.client;

import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ProtocolException;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A connection on which any number of jobs are submitted. One thread reads the daemon's news, in [#serve].
public final class DaemonClient implements AutoCloseable {
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(30);

    /// Gets the news of one job, on the thread that serves.
    public interface Listener {
        /// Takes bytes of standard output, or of standard error.
        default void output(boolean error, byte[] bytes) {}

        default void cards(byte[] cards) {}

        void ended(Outcome outcome);
    }

    private final Connection connection;
    private final Path socket;
    private final Map<Integer, Listener> listeners = new HashMap<>();
    private int lastNumber;
    private boolean lost;

    private DaemonClient(Connection connection, Path socket) {
        this.connection = connection;
        this.socket = socket;
    }

    /// Returns a connection to the daemon at `socket`, or nothing if there is none, or it is just ending.
    public static Optional<DaemonClient> connect(Path socket) throws IOException {
        Connection connection;
        try {
            connection = Connection.to(socket);
        } catch (SocketException absent) {
            if (String.valueOf(absent.getMessage()).contains("too long")) {
                throw new IOException(
                        "cannot use the socket " + socket
                                + ", whose path is too long. Set hocket.tmp to a local folder with a short path",
                        absent);
            }
            return Optional.empty();
        }
        try {
            connection.send(Note.withVersion(Note.Kind.HELLO, 0));
            Note answer = connection.receive(TIME_TO_ANSWER);
            if (answer.kind() == Note.Kind.HELLO) return Optional.of(new DaemonClient(connection, socket));
            throw new ProtocolException(answer.text());
        } catch (ProtocolException | InterruptedIOException e) {
            connection.close();
            throw new IOException("the daemon at " + socket + " does not answer as it should: " + e.getMessage(), e);
        } catch (IOException ending) {
            connection.close();
            return Optional.empty();
        }
    }

    /// Makes a request that ends with an [Outcome], and returns its number.
    public int request(Note.Kind kind, byte[] body, Listener listener) throws IOException {
        int number;
        synchronized (this) {
            if (lost) throw new EOFException(lossMessage());
            number = ++lastNumber;
            listeners.put(number, listener);
        }
        try {
            connection.send(new Note(kind, number, body));
            return number;
        } catch (IOException e) {
            take(number);
            throw e;
        }
    }

    /// Makes a request and serves it to its end.
    public Outcome call(Note.Kind kind, byte[] body) throws IOException {
        List<Outcome> outcome = new ArrayList<>();
        request(kind, body, outcome::add);
        while (outcome.isEmpty()) serve();
        return outcome.getFirst();
    }

    /// Asks the daemon to end a job.
    public void cancel(int number) {
        connection.trySend(Note.of(Note.Kind.CANCEL, number));
    }

    /// Waits for one piece of news and passes it on. If the connection ends, so does every job.
    public void serve() {
        Note note;
        try {
            note = connection.receive();
        } catch (IOException e) {
            loseAll().forEach(listener -> listener.ended(Outcome.failure(lossMessage())));
            return;
        }
        Listener listener = note.kind() == Note.Kind.ENDED ? take(note.number()) : find(note.number());
        if (listener == null) return;
        switch (note.kind()) {
            case ENDED -> listener.ended(Outcome.read(note.fields()));
            case CARDS -> listener.cards(note.body());
            default -> listener.output(note.kind() == Note.Kind.ERR, note.body());
        }
    }

    /// Serves until the connection ends.
    public void serveAll() {
        while (!isLost()) serve();
    }

    public synchronized boolean isLost() {
        return lost;
    }

    private synchronized @Nullable Listener find(int number) {
        return listeners.get(number);
    }

    private synchronized @Nullable Listener take(int number) {
        return listeners.remove(number);
    }

    private synchronized List<Listener> loseAll() {
        lost = true;
        List<Listener> all = List.copyOf(listeners.values());
        listeners.clear();
        return all;
    }

    /// Returns what to tell the user if the connection ends.
    public String lossMessage() {
        return "the daemon has ended. Its log, if it left one, is " + DaemonAddress.logOf(socket);
    }

    /// Ends the connection, and so the jobs that are still running.
    @Override
    public void close() {
        connection.close();
    }
}
