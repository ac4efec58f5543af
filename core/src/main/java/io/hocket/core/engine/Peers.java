package io.hocket.core.engine;

import io.hocket.core.inspect.Traffic;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/// The processes that an engine talks to, and the news of their leaving. Those of the world stay for the whole job;
/// foreign ones come with a connection and go with the last context that has them.
final class Peers {
    /// Asking whether a process has died takes a system call.
    static final long DEATH_CHECK_NANOS = 20_000_000;

    private final Engine engine;
    private final Transport transport;
    private final List<Peer> all = new ArrayList<>();
    private final IdentityHashMap<Link, Peer> byLink = new IdentityHashMap<>();
    private Peer[] active = {};
    private long lastDeathCheckNanos;
    private final long[] trafficOfParted = new long[Traffic.COUNTS];
    private volatile boolean hasForeign;
    private volatile boolean watchesWorld;

    Peers(Engine engine, Transport transport) {
        this.engine = engine;
        this.transport = transport;
    }

    /// The world's peers must be added first, in rank order.
    void add(Peer peer) {
        synchronized (all) {
            all.add(peer);
        }
        byLink.put(peer.link, peer);
        hasForeign = peer.foreign;
    }

    void remove(Peer peer) {
        synchronized (all) {
            all.remove(peer);
            peer.addTrafficTo(trafficOfParted);
        }
        byLink.remove(peer.link);
        hasForeign = all.getLast().foreign;
        Peer[] others = new Peer[active.length];
        int count = 0;
        for (Peer other : active) {
            if (other != peer) others[count++] = other;
        }
        active = Arrays.copyOf(others, count);
        peer.inbox.close();
        peer.link.close();
    }

    List<Peer> all() {
        return all;
    }

    /// Like [#all], without the engine's lock.
    List<Peer> snapshot() {
        synchronized (all) {
            return List.copyOf(all);
        }
    }

    /// Needs no lock either.
    void countTraffic(long[] counts) {
        synchronized (all) {
            System.arraycopy(trafficOfParted, 0, counts, 0, counts.length);
            for (int i = 0; i < all.size(); i++) all.get(i).addTrafficTo(counts);
        }
    }

    /// Returns how many of the peers, this rank included, share this host's cores.
    int countLocal() {
        int count = 0;
        for (Peer peer : all) count += peer.remote ? 0 : 1;
        return count;
    }

    void watchWorld() {
        watchesWorld = true;
    }

    /// Returns whether some peer could die without ending this process. Any thread may ask.
    boolean watchesForDeaths() {
        return hasForeign || watchesWorld;
    }

    void activate(Peer peer) {
        peer.active = true;
        active = Arrays.copyOf(active, active.length + 1);
        active[active.length - 1] = peer;
    }

    /// Polls every peer that has talked or has been talked to, and returns whether anything moved.
    boolean poll() {
        acceptLinks();
        boolean moved = false;
        for (Peer peer : active) moved |= peer.poll();
        return moved;
    }

    private void acceptLinks() {
        for (Link link; (link = transport.accept()) != null; ) {
            Peer peer = byLink.get(link);
            if (peer != null) peer.activate();
        }
    }

    /// The [Lookout] watches for the death of a rank of the world, but a connection may break without one.
    void noticeDepartures() {
        notice(watchesForDeaths() && System.nanoTime() - lastDeathCheckNanos > DEATH_CHECK_NANOS);
    }

    void noticeDeparturesAndDeaths() {
        notice(true);
    }

    private void notice(boolean checkForDeath) {
        if (checkForDeath) lastDeathCheckNanos = System.nanoTime();
        for (int i = 0; i < all.size(); i++) {
            Peer peer = all.get(i);
            if (peer.closed || peer.self) continue;
            boolean mayDie = checkForDeath && (peer.foreign || watchesWorld);
            if (mayDie) peer.link.watch();
            boolean closed = (mayDie || peer.remote) ? peer.link.hasDied() : peer.link.isClosed();
            if (!closed && (peer.gone || !peer.link.isLeaving())) continue;
            acceptLinks(); // The peer's first message may have come just before it left.
            while (peer.link.poll()) peer.inbox.drain();
            peer.gone = true;
            if (closed) peer.onClosed();
            if (peer.lost) engine.contexts.onLoss();
            engine.waiting.wakeAll();
        }
    }

    /// Returns whether some peer that can still take a message has yet to get all of it.
    boolean hasUnfinishedSends() {
        for (Peer peer : all) { // One that has only been sent an announcement is not active.
            if (peer.outbox.hasUnopened() || (!peer.gone && !peer.self && !peer.outbox.isIdle())) return true;
        }
        return false;
    }

    boolean hasUnopenedSends() {
        for (Peer peer : active) {
            if (peer.outbox.hasUnopened()) return true;
        }
        return false;
    }

    /// For the progress thread, without the lock.
    boolean seemBacklogged() {
        for (Peer peer : active) {
            if (peer != null && peer.backlogged) return true; // The array may be half made.
        }
        return false;
    }
}
