package io.hocket.runtime.ports;

import io.hocket.HocketException;
import io.hocket.Port;
import io.hocket.PortName;
import io.hocket.ProcessInfo;
import io.hocket.core.net.Network;
import io.hocket.spawnd.client.Connection;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A [Port]: a Unix socket for this host, and a TCP one for the others unless the settings rule the network out.
final class OpenPort implements Port {
    private static final int WAITING_CONNECTIONS = 1024;

    /// How soon a wait notices that the port has been closed.
    private static final long SLICE_MILLIS = 50;

    private final PortFolder folder;
    private final ClusterNames names;
    private final PortName name;
    private final Consumer<OpenPort> onClose;
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final @Nullable RemoteCallers remote;
    private final Set<String> services = new HashSet<>();

    OpenPort(PortFolder folder, ClusterNames names, ProcessInfo self, boolean onNetwork, Consumer<OpenPort> onClose)
            throws IOException {
        this.folder = folder;
        this.names = names;

        this.onClose = onClose;
        RemoteCallers callers = null;
        try {
            long key = ByteBuffer.wrap(Network.secret(Long.BYTES)).getLong();
            if (onNetwork) callers = new RemoteCallers(key);
            this.remote = callers;
            this.name = new PortName(self.host(), self.pid(), key, callers == null ? "" : callers.route);
            server.bind(UnixDomainSocketAddress.of(folder.socketOf(name)), WAITING_CONNECTIONS)
                    .configureBlocking(false);
        } catch (IOException | RuntimeException e) {
            server.close();
            if (callers != null) callers.close();
            throw e;
        }
    }

    @Override
    public PortName name() {
        return name;
    }

    /// Returns the next caller, or null if the time runs out.
    @Nullable
    Connection accept(Deadline deadline) throws IOException {
        try (Selector selector = Selector.open()) {
            server.register(selector, SelectionKey.OP_ACCEPT);
            for (SocketChannel caller;
                    ;
                    selector.select(_ -> {}, Math.clamp(deadline.left().toMillis(), 1, SLICE_MILLIS))) {
                if (Thread.currentThread().isInterrupted())
                    throw new InterruptedIOException("the thread was interrupted");
                caller = server.accept();
                if (caller == null && remote != null) caller = remote.poll(selector);
                if (caller != null) return new Connection(caller);
                if (deadline.hasPassed()) return null;
            }
        } catch (ClosedChannelException e) {
            throw new IOException("the port " + name + " has been closed", e);
        }
    }

    @Override
    public synchronized void publish(String service) {
        if (!server.isOpen()) throw new HocketException("cannot publish the port " + name + ", which has been closed");
        try {
            if (!services.contains(service) && !claim(service)) {
                throw new HocketException("another open port has been published as \"" + service + "\"");
            }
            services.add(service);
        } catch (IOException e) {
            throw new HocketException("cannot publish \"" + service + "\": " + e, e);
        }
    }

    private boolean claim(String service) throws IOException {
        if (!names.publish(service, name)) return false;
        if (folder.publish(service, name)) return true;
        names.unpublish(service, name);
        return false;
    }

    @Override
    public synchronized void unpublish(String service) {
        if (!services.remove(service))
            throw new HocketException("the port " + name + " is not published as \"" + service + "\"");
        try {
            Files.deleteIfExists(folder.linkOf(service));
            names.unpublish(service, name);
        } catch (IOException e) {
            throw new HocketException("cannot unpublish \"" + service + "\": " + e, e);
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            try (server;
                    remote) {
                List.copyOf(services).forEach(this::unpublish);
                Files.deleteIfExists(folder.socketOf(name));
            } catch (IOException e) {
                throw new HocketException("cannot close the port " + name + ": " + e, e);
            }
        }
        onClose.accept(this);
    }

    @Override
    public String toString() {
        return name.toString();
    }
}
