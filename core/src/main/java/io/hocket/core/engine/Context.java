package io.hocket.core.engine;

import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.ProcessName;
import io.hocket.RankFailedException;
import io.hocket.core.transport.Link;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A space in which messages are matched, among ranks numbered from zero. Each member names it by a channel of its
/// own choosing, so members need only tell each other theirs.
public final class Context {
    private final Engine engine;
    final MatchQueue<Receive> posted = new MatchQueue<>();
    final MatchQueue<Message> unexpected = new MatchQueue<>();
    final List<Probe> probes = new ArrayList<>();
    /// The members that have disconnected.
    final BitSet bookmarks = new BitSet();
    /// The members that have begun to shrink the communicator.
    final BitSet givenUp = new BitSet();

    long channel;
    int rank;
    Peer[] peers = {};
    long[] peerChannels = {};
    boolean closed;

    /// Whether it ends by a [Disconnection], and so keeps its channel until then.
    boolean dynamic;

    /// Whether a member's bookmark means that it has left the job, as in one of a subworld's jobs.
    private boolean endsJob;

    /// See [LooseMatching].
    boolean bytesMatchAnyType;

    @Nullable
    Service service;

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

    public ProcessName nameOf(int member) {
        return peers[member].name;
    }

    /// Returns the source of a message with this tag that waits for a receive, or -1.
    public int senderOfUnexpected(int tag) {
        Message message = unexpected.isEmpty() ? null : unexpected.find(Comm.ANY_SOURCE, tag);
        return message == null ? -1 : message.source;
    }

    /// Returns why no more messages can come from `member`, which may be a wildcard, or null if they can.
    public @Nullable HocketException silence(int member) {
        if (member != Comm.ANY_SOURCE) return isSilent(member) ? departure(member) : null;
        HocketException loss = loss();
        if (loss != null) return loss;
        int departed = -1;
        boolean hasSelf = false;
        // Each rank starts at its neighbour, since watching a remote peer takes a connection to it.
        for (int step = 1; step <= peers.length; step++) {
            int other = (rank + step) % peers.length;
            if (peers[other].self) hasSelf = true;
            else if (!isSilent(other)) return null;
            else if (departed < 0 || other < departed) departed = other;
        }
        // Another thread of this rank could still send.
        return departed < 0 || (hasSelf && engine.mayHaveOtherCallers()) ? null : departure(departed);
    }

    /// Call this before the other members learn of the channel.
    public void endJobWithThis() {
        endsJob = true;
    }

    /// Tells the other members to wait for this rank no longer. It needs the engine's lock.
    public void giveUp() {
        for (int member = 0; member < peers.length; member++) {
            if (!peers[member].closed) peers[member].outbox.notice(Frames.GIVEN_UP, rank, peerChannels[member]);
        }
    }

    void onBookmark(Peer peer, int member) {
        bookmarks.set(member);
        if (endsJob) peer.gone = true;
    }

    void onReleased() {
        forEachPosted(receive -> receive.abandon(closedError()));
        if (!endsJob) return;
        for (Peer peer : peers) peer.gone = peer.closed;
    }

    public boolean hasLost(int member) {
        return peers[member].lost;
    }

    private boolean isSilent(int member) {
        return hasLeft(member) || givenUp.get(member);
    }

    boolean hasLeft(int member) {
        if (peers[member].gone || bookmarks.get(member)) return true;
        peers[member].link.watch();
        return false;
    }

    /// Returns the failure of a member that has died, if one has.
    public @Nullable RankFailedException loss() {
        for (int member = 0; member < peers.length; member++) {
            if (peers[member].lost && !bookmarks.get(member)) return departure(member);
        }
        return null;
    }

    /// Like [#loss], but looks first, because another rank may have acted on a death that this one has yet to notice.
    /// It needs the engine's lock, and takes in frames.
    public @Nullable RankFailedException lossByNow() {
        engine.peers.noticeDeparturesAndDeaths();
        return loss();
    }

    public boolean isDynamic() {
        return dynamic;
    }

    /// Returns the failure of a call that needs a member that has closed. From a dynamic context that is a departure.
    public HocketException closedBy(int member, String message) {
        return dynamic ? new RankFailedException(peers[member].name, message) : new HocketException(message);
    }

    /// Like [#loss], but null if a call has already failed for one.
    public @Nullable RankFailedException unreportedLoss() {
        for (Peer peer : peers) {
            if (peer.lossReported) return null;
        }
        return loss();
    }

    RankFailedException departure(int member) {
        Peer peer = peers[member];
        String what = "has left the job, but this call still waits for it";
        if (givenUp.get(member) && !peer.lost) {
            RankFailedException cause = loss();
            if (cause != null) return cause;
            what = "has begun to shrink the communicator, or has given it up after a death";
        } else if (bookmarks.get(member)) {
            what = "has disconnected, but this call still waits for it";
        } else if (peer.lost) {
            what = "has failed or died";
            peer.lossReported = true;
        }
        String evidence =
                peer.link.causeOfLoss().map(cause -> " (" + cause + ")").orElse("");
        return new RankFailedException(peer.name, "rank " + rank + ": " + describe(member) + " " + what + evidence);
    }

    public String describe(int member) {
        if (member == Comm.ANY_SOURCE) return "any rank";
        Peer peer = peers[member];
        if (peer.foreign) return "rank " + member + " (process " + peer.name + ")";
        return "rank " + member + (member == peer.name.rank() ? "" : " (" + peer.name.rank() + " in the world)");
    }

    String describe(int member, int tag) {
        if (Contexts.isInternal(channel)) return describe(member) + ", within a call";
        return describe(member) + (tag == Comm.ANY_TAG ? " with any tag" : " with tag " + tag);
    }

    String describeFirstUnexpected() {
        Message message = unexpected.first();
        if (message == null || Contexts.isInternal(channel)) return "";
        return "holding a message from " + describe(message.source, message.tag) + ", which does not match";
    }

    /// The action may take its receive out of the queue.
    void forEachPosted(Consumer<Receive> action) {
        for (Queued entry = posted.first(), next; entry != null; entry = next) {
            next = entry.next;
            action.accept((Receive) entry);
        }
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
            if (engine.contexts.hasSeenLoss) receive.checkForLoss();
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
        if (service != null) service.onMessage(message.tag);
        for (int i = probes.size() - 1; i >= 0; i--) {
            Probe probe = probes.get(i);
            if (probe.matches(message.source, message.tag)) probe.found(message);
        }
    }

    void dropUnexpected() {
        for (Message message; (message = unexpected.first()) != null; ) {
            unexpected.remove(message);
            message.peer.inbox.dropUnreceived(message);
        }
    }
}
