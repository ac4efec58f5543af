package io.hocket.runtime.ports;

import io.hocket.core.net.Network;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/// The TCP side of a port. A caller is let in once it has [Knock]ed; until then it holds up nobody.
final class RemoteCallers implements Closeable {
    /// Past this, the caller that has been silent for longest goes.
    private static final int MAX_SILENT = 256;

    final String route;

    private final long key;
    private final ServerSocketChannel server = ServerSocketChannel.open();
    private final SequencedMap<SocketChannel, ByteBuffer> silent = new LinkedHashMap<>();

    RemoteCallers(long key) throws IOException {
        this.key = key;
        try {
            Network network = Network.find();
            route = Knock.route(network, network.bind(server));
            server.configureBlocking(false);
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /// Returns a caller that has knocked, or else has `selector` watch for one and returns null.
    synchronized @Nullable SocketChannel poll(Selector selector) throws IOException {
        server.register(selector, SelectionKey.OP_ACCEPT);
        for (SocketChannel caller : List.copyOf(silent.keySet())) {
            if (hasKnocked(caller, selector)) return caller;
        }
        for (int left = MAX_SILENT; left > 0; left--) {
            SocketChannel caller = server.accept();
            if (caller == null) break;
            if (silent.size() == MAX_SILENT) silent.pollFirstEntry().getKey().close();
            silent.put(caller, ByteBuffer.allocate(Knock.BYTES));
            if (hasKnocked(caller, selector)) return caller;
        }
        return null;
    }

    @SuppressWarnings("ByteBufferBackingArray") // It was made by allocate.
    private boolean hasKnocked(SocketChannel caller, Selector selector) throws IOException {
        ByteBuffer said = Objects.requireNonNull(silent.get(caller));
        try {
            caller.configureBlocking(false);
            if (caller.read(said) < 0) throw new EOFException();
            if (said.hasRemaining()) {
                caller.register(selector, SelectionKey.OP_READ);
                return false;
            }
            if (!MessageDigest.isEqual(said.array(), Knock.ofCaller(key))) throw new ProtocolException("a wrong key");
            Network.watchForSilence(caller);
            caller.write(ByteBuffer.wrap(Knock.ofPort(key)));
            silent.remove(caller);
            return true;
        } catch (IOException stranger) {
            silent.remove(caller);
            caller.close();
            return false;
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try (server) {
            while (!silent.isEmpty()) silent.pollFirstEntry().getKey().close();
        }
    }
}
