package io.hocket.spawnd;

import io.hocket.HocketException;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.JobSpec;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.UserPrincipal;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/// The daemon's Unix socket. Each connection is served on a thread of its own.
final class Listener implements AutoCloseable {
    private static final int WAITING_CONNECTIONS = 2 * JobSpec.MAX_RANKS;

    interface Service {
        void serve(Connection connection) throws IOException;
    }

    private final Path socket;
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final @Nullable UserPrincipal owner;
    private final Object identity;

    /// @param checkUser whether to refuse other users even if they get into the socket's folder, as root can
    Listener(Path socket, boolean checkUser) throws IOException {
        this.socket = socket;
        try {
            server.bind(UnixDomainSocketAddress.of(socket), WAITING_CONNECTIONS);
            owner = checkUser ? Files.getOwner(socket) : null;
            identity = identityOf(socket);
        } catch (IOException e) {
            server.close();
            throw new HocketException(
                    "cannot listen at %s (%s). Set %s to a local folder with a short path."
                            .formatted(socket, e.getMessage(), Daemons.TMP.name()),
                    e);
        }
    }

    private static Object identityOf(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }

    void start(Executor threads, Service service) {
        threads.execute(() -> {
            while (server.isOpen()) {
                try {
                    SocketChannel channel = server.accept();
                    threads.execute(() -> serve(channel, service));
                } catch (IOException closedOrShortOfDescriptors) {
                    LockSupport.parkNanos(10_000_000);
                }
            }
        });
    }

    private void serve(SocketChannel channel, Service service) {
        try (channel;
                Connection connection = new Connection(channel)) {
            if (owner == null
                    || owner.equals(
                            channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user())) service.serve(connection);
        } catch (IOException | IllegalArgumentException goneOrGarbled) {
            // Closing the connection is the answer.
        }
    }

    /// Returns whether the socket's file is still this one's: a cleaner of temporary files may have taken it.
    boolean isReachable() {
        try {
            return identityOf(socket).equals(identity);
        } catch (IOException gone) {
            return false;
        }
    }

    /// Makes way for another daemon. This comes before closing, so that it never deletes a successor's file.
    void withdraw() throws IOException {
        if (isReachable()) Files.delete(socket);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
