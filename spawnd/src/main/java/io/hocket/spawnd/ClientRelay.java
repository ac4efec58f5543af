package io.hocket.spawnd;

import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.hosts.Frame;
import io.hocket.spawnd.hosts.Trunk;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/// Serves the clients of a host's daemon, which are ranks that spawn or publish, by passing their notes to and from a
/// [RemoteClient] in the launcher.
final class ClientRelay {
    private record Client(Connection connection, Serial writer) {}

    private final Trunk launcher;
    private final int host;
    private final ShippedClasses classes;
    private final Map<Long, Client> clients = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();

    ClientRelay(Trunk launcher, int host, ShippedClasses classes) {
        this.launcher = launcher;
        this.host = host;
        this.classes = classes;
    }

    void serve(Connection connection) throws IOException {
        long id = lastId.incrementAndGet();
        clients.put(id, new Client(connection, new Serial()));
        try {
            connection.send(Note.withVersion(Note.Kind.HELLO, 0));
            while (true)
                launcher.send(Frame.of(
                        Frame.Kind.CLIENT,
                        host,
                        id,
                        forLauncher(connection.receive())
                                .write(new Fields.Writer())
                                .toBytes()));
        } finally {
            clients.remove(id);
            launcher.send(Frame.of(Frame.Kind.CLIENT, host, id));
        }
    }

    private Note forLauncher(Note note) throws IOException {
        if (note.kind() != Note.Kind.SUBMIT) return note;
        Order order = Order.of(JobSpec.read(note.fields()), classes::atLauncher, UnaryOperator.identity());
        return new Note(
                Note.Kind.SUBMIT,
                note.number(),
                order.write(new Fields.Writer()).toBytes());
    }

    /// Never waits.
    void receive(Frame frame) {
        Client client = clients.get(frame.id());
        if (client != null) client.writer.execute(() -> client.connection.trySend(Note.read(frame.fields())));
    }
}
