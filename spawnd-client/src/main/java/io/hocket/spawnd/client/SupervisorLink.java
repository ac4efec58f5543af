package io.hocket.spawnd.client;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/// A rank's end of its socket to the supervisor.
///
/// The channel never blocks: an interrupt would close a blocking one, and a thread blocked in a system call delays
/// the JVM's exit by 300 ms.
public final class SupervisorLink {
    private static final long RETRY_NANOS = 1_000_000;

    private final SocketChannel channel;
    private final ByteBuffer probe = ByteBuffer.allocateDirect(1);

    public SupervisorLink(Path socket) throws IOException {
        channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
        channel.configureBlocking(false);
    }

    /// Sends a report, and returns whether the supervisor was there to take it.
    public synchronized boolean send(Report report) {
        ByteBuffer bytes = report.encode();
        try {
            while (bytes.hasRemaining()) {
                if (channel.write(bytes) == 0) LockSupport.parkNanos(RETRY_NANOS);
            }
            return true;
        } catch (IOException supervisorGone) {
            return false;
        }
    }

    public boolean isSupervisorAlive() {
        try {
            return channel.read(probe.clear()) >= 0;
        } catch (IOException supervisorGone) {
            return false;
        }
    }
}
