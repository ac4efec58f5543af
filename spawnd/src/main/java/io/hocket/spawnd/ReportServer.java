package io.hocket.spawnd;

import io.hocket.HocketException;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Report;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The supervisor's end of the ranks' sockets.
final class ReportServer implements AutoCloseable {
    private final Selector selector = Selector.open();
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);

    ReportServer(Path socket) throws IOException {
        try {
            server.bind(UnixDomainSocketAddress.of(socket), JobSpec.MAX_RANKS);
        } catch (IOException e) {
            server.close();
            selector.close();
            throw new HocketException(
                    "cannot listen at %s (%s). Set %s to a local folder with a short path."
                            .formatted(socket, e.getMessage(), JobFolder.PARENT.name()),
                    e);
        }
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    /// Waits until there may be something to [#take], [#wake] is called, or the time is up.
    void await(Duration time) throws IOException {
        selector.select(_ -> {}, time.toMillis());
    }

    /// May be called by any thread, and after closing.
    void wake() {
        selector.wakeup();
    }

    /// Returns every report that was sent before this call and has not yet been taken.
    List<Report> take() throws IOException {
        for (SocketChannel rank = server.accept(); rank != null; rank = server.accept()) {
            rank.configureBlocking(false)
                    .register(selector, SelectionKey.OP_READ, ByteBuffer.allocate(Report.MAX_BYTES));
        }
        List<Report> reports = new ArrayList<>();
        for (SelectionKey key : selector.keys()) {
            if (key.isValid() && key.channel() instanceof SocketChannel rank) {
                read(rank, (ByteBuffer) key.attachment(), reports);
            }
        }
        return reports;
    }

    private static void read(SocketChannel rank, ByteBuffer bytes, List<Report> reports) throws IOException {
        int count;
        while ((count = rank.read(bytes)) > 0) {
            bytes.flip();
            for (Optional<Report> next = Report.decode(bytes); next.isPresent(); next = Report.decode(bytes)) {
                reports.add(next.get());
            }
            bytes.compact();
        }
        if (count < 0) rank.close();
    }

    @Override
    public void close() throws IOException {
        try (selector) {
            for (SelectionKey key : selector.keys()) key.channel().close();
        }
    }
}
