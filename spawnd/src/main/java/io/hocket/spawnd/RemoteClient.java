package io.hocket.spawnd;

import io.hocket.core.Background;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/// Serves, in the launcher, one client of a host's daemon. Its jobs and its published names end with it.
final class RemoteClient {
    private final ClusterJob cluster;
    private final int host;
    private final Consumer<Note> client;
    private final Map<String, Published> names;
    private final Map<Integer, Supervisor> jobs = new ConcurrentHashMap<>();

    /// @param port a port's name as text
    record Published(String port, RemoteClient owner) {}

    /// @param names the services of all clients
    RemoteClient(ClusterJob cluster, int host, Consumer<Note> client, Map<String, Published> names) {
        this.cluster = cluster;
        this.host = host;
        this.client = client;
        this.names = names;
    }

    /// Never waits.
    void receive(Note note) {
        int number = note.number();
        Fields.Reader in = note.fields();
        switch (note.kind()) {
            case SUBMIT -> submit(number, Order.read(in));
            case CANCEL -> {
                Supervisor job = jobs.get(number);
                if (job != null) job.stop(Outcome.CANCELLED);
            }
            case PUBLISH ->
                answer(number, names.putIfAbsent(in.getText(), new Published(in.getText(), this)) == null, "");
            case UNPUBLISH -> answer(number, names.remove(in.getText(), new Published(in.getText(), this)), "");
            case LOOK_UP -> {
                Published found = names.get(in.getText());
                answer(number, found != null, found == null ? "" : found.port);
            }
            default -> answer(number, false, "the daemon of one host of a job does not serve " + note.kind());
        }
    }

    private void answer(int number, boolean success, String text) {
        client.accept(new Outcome(success ? 0 : Fault.FAILED, text).toNote(number));
    }

    private void submit(int number, Order order) {
        Supervisor supervisor =
                new Supervisor(order.job(), cards -> client.accept(new Note(Note.Kind.CARDS, number, cards)));
        jobs.put(number, supervisor);
        Background.start("hocket-spawned-job", () -> {
            Outcome outcome;
            try {
                outcome = cluster.run(supervisor, order, host);
            } catch (InterruptedException | RuntimeException | Error e) {
                outcome = Outcome.failure("the launcher failed: " + e);
            }
            jobs.remove(number);
            client.accept(outcome.toNote(number));
        });
    }

    void close() {
        for (Supervisor job : jobs.values()) job.stop(Outcome.CANCELLED);
        names.values().removeIf(name -> name.owner.equals(this));
    }
}
