package io.hocket.spawnd;

import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/// Serves one client. Its jobs end with its connection.
final class Session {
    private final Daemon daemon;
    private final Connection client;
    private final Executor threads;
    private final Map<Integer, Supervisor> jobs = new ConcurrentHashMap<>();

    private interface Request {
        Outcome answer() throws IOException, InterruptedException;
    }

    Session(Daemon daemon, Connection client, Executor threads) {
        this.daemon = daemon;
        this.client = client;
        this.threads = threads;
    }

    void serve() throws IOException {
        try {
            client.send(Note.withVersion(Note.Kind.HELLO, 0));
            while (true) handle(client.receive());
        } finally {
            for (Supervisor job : jobs.values()) job.stop(Outcome.CANCELLED);
        }
    }

    private void handle(Note note) throws IOException {
        int number = note.number();
        switch (note.kind()) {
            case SUBMIT -> submit(number, JobSpec.read(note.fields()));
            case PREPARE -> answerLater(number, () -> daemon.prepare(JobSpec.read(note.fields())));
            // A client that greets again is introducing itself to a guest.
            case HELLO -> answerLater(number, () -> daemon.guests.deliver(note.fields()));
            case STATUS -> client.send(new Outcome(0, daemon.status()).toNote(number));
            case STOP -> daemon.endJobs(Daemon.STOPPED);
            case CANCEL -> {
                Supervisor job = jobs.get(number);
                if (job != null) job.stop(Outcome.CANCELLED);
            }
            default -> throw new ProtocolException("a client sent " + note);
        }
    }

    private void submit(int number, JobSpec job) {
        Supervisor supervisor = new Supervisor(job, cards -> client.trySend(new Note(Note.Kind.CARDS, number, cards)));
        Terminal terminal = Terminal.of(
                stream(Note.Kind.OUT, number),
                stream(Note.Kind.ERR, number),
                job.merged(),
                _ -> supervisor.stop(Outcome.CANCELLED));
        jobs.put(number, supervisor);
        answerLater(number, () -> daemon.run(supervisor, job, terminal));
    }

    private void answerLater(int number, Request request) {
        threads.execute(() -> {
            Outcome outcome;
            try {
                outcome = request.answer();
            } catch (IOException | InterruptedException | RuntimeException | Error e) {
                outcome = Outcome.failure("the daemon failed: " + e);
                daemon.log.write(outcome.message() + " at " + Arrays.toString(e.getStackTrace()));
            }
            jobs.remove(number);
            client.trySend(outcome.toNote(number));
        });
    }

    private OutputStream stream(Note.Kind kind, int number) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                client.send(new Note(kind, number, Arrays.copyOfRange(bytes, from, from + length)));
            }
        };
    }
}
