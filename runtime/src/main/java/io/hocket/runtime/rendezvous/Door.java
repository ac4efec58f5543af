package io.hocket.runtime.rendezvous;

import io.hocket.core.Background;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/// Listens for ranks, and drops every other caller.
final class Door {
    /// Past this many callers that have proved nothing, the oldest is dropped. A rank calls again.
    static final int MAX_UNPROVEN = 128;

    /// Spares ranks that merely arrive in a crowd.
    private static final Duration TIME_TO_PROVE = Duration.ofSeconds(1);

    interface Host {
        /// Returns whether it keeps the line.
        boolean receive(Line line) throws IOException;
    }

    private final ServerSocketChannel listener;
    private final SequencedMap<Socket, Long> unprovenSinceNanos = new LinkedHashMap<>();

    Door(ServerSocketChannel listener) {
        this.listener = listener;
    }

    void open(byte[] secret, Identity self, Host host) {
        Background.start("hocket-door", () -> {
            while (listener.isOpen()) {
                try {
                    Socket caller = listener.accept().socket();
                    enter(caller);
                    Background.start("hocket-caller", () -> admit(caller, secret, self, host));
                } catch (IOException | InterruptedException closedOrShortOfDescriptors) {
                    LockSupport.parkNanos(TIME_TO_PROVE.toNanos() / 10);
                }
            }
        });
    }

    synchronized void close() {
        Line.close(listener);
        unprovenSinceNanos.keySet().forEach(Line::close);
    }

    private void admit(Socket caller, byte[] secret, Identity self, Host host) {
        try {
            Line line = Line.answer(caller, secret, self);
            if (!leave(caller) || !host.receive(line)) line.close();
        } catch (IOException | IllegalArgumentException stray) {
            leave(caller);
            Line.close(caller);
        }
    }

    private synchronized void enter(Socket caller) throws InterruptedException {
        while (unprovenSinceNanos.size() >= MAX_UNPROVEN) {
            long left = unprovenSinceNanos.firstEntry().getValue() + TIME_TO_PROVE.toNanos() - System.nanoTime();
            if (left > 0) TimeUnit.NANOSECONDS.timedWait(this, left);
            else Line.close(unprovenSinceNanos.pollFirstEntry().getKey());
        }
        unprovenSinceNanos.put(caller, System.nanoTime());
        if (!listener.isOpen()) Line.close(caller);
    }

    /// Returns whether the caller had not been dropped.
    private synchronized boolean leave(Socket caller) {
        notifyAll();
        return unprovenSinceNanos.remove(caller) != null;
    }
}
