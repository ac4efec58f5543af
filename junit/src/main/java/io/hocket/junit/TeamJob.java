package io.hocket.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.core.Background;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.Folders;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/// A team's job on the daemon, and the sockets to its ranks. All news arrives in one queue.
final class TeamJob implements DaemonClient.Listener {
    /// The sender of what comes through the daemon.
    static final int NO_RANK = -1;

    /// Past it, ranks that print wait for the host.
    private static final int MAX_WAITING_NEWS = 256;

    record News(int rank, Message message) {}

    final BlockingQueue<News> news = new ArrayBlockingQueue<>(MAX_WAITING_NEWS);
    private final AtomicReferenceArray<@Nullable Connection> ranks;
    private final Path folder = Files.createTempDirectory(Daemons.userFolder(), "test-");
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final DaemonClient daemon;
    private final int number;
    private volatile boolean closed;

    TeamJob(RankJvms jvms, Map<String, String> properties) throws IOException {
        ranks = new AtomicReferenceArray<>(jvms.size());
        try {
            List<String> arguments = new ArrayList<>(List.of(folder.toString()));
            arguments.addAll(Message.flatten(properties));
            byte[] job = jvms.job(arguments).toBytes();
            daemon = Daemons.connect(Installation.discover());
            server.bind(UnixDomainSocketAddress.of(socketIn(folder)), jvms.size());
            number = daemon.request(Note.Kind.SUBMIT, job, this);
        } catch (IOException | RuntimeException e) {
            server.close();
            Folders.delete(folder);
            throw e;
        }
        Background.start("hocket-test-daemon", daemon::serveAll);
        Background.start("hocket-test-accept", this::accept);
    }

    /// The name is short because a socket's path must be.
    static Path socketIn(Path folder) {
        return folder.resolve("s");
    }

    private void accept() {
        try {
            for (int left = ranks.length(); left > 0; left--) {
                Connection connection = new Connection(server.accept());
                Background.start("hocket-test-rank", () -> listen(connection));
            }
        } catch (IOException e) {
            ended(Outcome.failure("cannot accept a rank's connection: " + e));
        }
    }

    private void listen(Connection connection) {
        try (connection) {
            Message message = Message.receive(connection);
            if (message.kind() != Message.Kind.HELLO) return;
            int rank = message.fields().getInt();
            ranks.set(rank, connection);
            post(rank, message);
            while (message.kind() != Message.Kind.GONE) {
                message = Message.receive(connection);
                post(rank, message);
            }
        }
    }

    private void post(int rank, Message message) {
        try {
            while (!closed) {
                if (news.offer(new News(rank, message), 1, TimeUnit.SECONDS)) return;
            }
        } catch (InterruptedException ofNoConcern) {
            post(rank, message); // A test may interrupt every thread.
        }
    }

    void send(int rank, Message message) {
        Connection connection = ranks.get(rank);
        if (connection != null) message.sendOn(connection);
    }

    /// Takes what JVMs, native code and spawned jobs print, and the daemon's own account of a failure.
    @Override
    public void output(boolean error, byte[] bytes) {
        post(NO_RANK, new Message(error ? Message.Kind.ERR : Message.Kind.OUT, bytes));
    }

    @Override
    public void ended(Outcome outcome) {
        post(NO_RANK, new Message(Message.Kind.ENDED, outcome.message().getBytes(UTF_8)));
    }

    void cancel() {
        daemon.cancel(number);
    }

    /// Ends the job, if it still runs.
    void close() {
        closed = true;
        try (daemon;
                server) {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
