package io.hocket.core.engine;

import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.RankFailedException;
import io.hocket.core.transport.Link;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A space in which messages are matched, among ranks numbered from zero. Each member names it by a channel of its
/// own choosing, so members need only tell each other theirs.
public final class Context {
    private final Engine engine;
    final MatchQueue<Receive> posted = new MatchQueue<>();
    final MatchQueue<Message> unexpected = new MatchQueue<>();
    final List<Probe> probes = new ArrayList<>();
    long channel;
    int rank;
    Peer[] peers = {};
    long[] peerChannels = {};
    boolean closed;

    Context(Engine engine) {
        this.engine = engine;
    }

    /// Returns what the other members need to send here.
    public long channel() {
        return channel;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return peers.length;
    }

    public Link link(int member) {
        return peers[member].link;
    }

    /// Returns why no more messages can come from `member`, which may be a wildcard, or null if they can.
    public @Nullable HocketException silence(int member) {
        if (member != Comm.ANY_SOURCE) return peers[member].gone ? departure(member) : null;
        for (int other = 0; other < peers.length; other++) {
            if (other != rank && !peers[other].gone) return null;
        }
        // Another thread of this rank could still send.
        return peers.length == 1 || engine.mayHaveOtherCallers() ? null : departure(rank == 0 ? 1 : 0);
    }

    private HocketException departure(int member) {
        int worldRank = peers[member].worldRank;
        String who = member == worldRank ? "rank " + member : "rank " + member + " (" + worldRank + " in the world)";
        return new RankFailedException(
                worldRank, "rank %d: %s has left the job, but this call still waits for it".formatted(rank, who));
    }

    /// Throws unless calls may be made.
    public void checkOpen() {
        engine.checkRunning();
        if (closed) throw closedError();
    }

    public HocketException closedError() {
        return new HocketException("rank " + rank + ": the communicator has been closed");
    }

    public boolean isClosed() {
        return closed;
    }

    /// Closes this, with the engine's lock held.
    public void close() {
        engine.contexts.close(this);
    }

    void post(Receive receive) {
        Message message = unexpected.find(receive.source, receive.tag);
        if (message == null) {
            posted.add(receive);
        } else {
            unexpected.remove(message);
            message.peer.inbox.hand(message, receive);
        }
    }

    void unpost(Receive receive) {
        posted.remove(receive);
        if (closed) engine.contexts.releaseIfIdle(this);
    }

    void keep(Message message) {
        unexpected.add(message);
        for (int i = probes.size() - 1; i >= 0; i--) {
            Probe probe = probes.get(i);
            if (probe.matches(message.source, message.tag)) probe.found(message);
        }
    }

    void dropUnexpected() {
        for (Message message; (message = unexpected.first()) != null; ) {
            unexpected.remove(message);
            message.peer.inbox.drop(message);
        }
    }
}
