package io.hocket.core.engine;

import io.hocket.Status;
import java.util.ArrayList;
import java.util.List;

/// Closes contexts together with their other members, and then the links that only those contexts used.
///
/// Each member sends a *bookmark* behind its last message on a context. Once all have come, nothing is in flight but
/// transfers that were already matched. A link is then closed in the same way, by a *farewell* from each end.
final class Disconnection extends Operation implements Engine.Task {
    private final List<Context> unmarked;
    private final List<Context> draining;
    private final List<Peer> parting = new ArrayList<>();

    Disconnection(Engine engine, List<Context> contexts) {
        super(engine);
        this.unmarked = new ArrayList<>(contexts);
        this.draining = new ArrayList<>(contexts);
    }

    @Override
    public boolean advance() {
        if (isDone()) return false;
        int before = unmarked.size() + draining.size();
        unmarked.removeIf(Disconnection::sendBookmarks);
        if (unmarked.isEmpty()) draining.removeIf(this::release);
        boolean moved = parting.removeIf(this::part) || before != unmarked.size() + draining.size();
        if (!draining.isEmpty() || !parting.isEmpty()) return moved;
        engine.removeTask(this);
        succeed(Status.EMPTY);
        return true;
    }

    /// A context of collectives closes only when its started calls have finished.
    private static boolean sendBookmarks(Context context) {
        if (!context.closed) return false;
        for (Peer peer : context.peers) {
            if (peer.outbox.hasUnopened()) return false;
        }
        for (int member = 0; member < context.peers.length; member++) {
            Peer peer = context.peers[member];
            if (!peer.self && !peer.closed)
                peer.outbox.notice(Frames.BOOKMARK, context.rank, context.peerChannels[member]);
        }
        return true;
    }

    /// Returns a member whose bookmark has yet to come, or -1.
    private static int unheard(Context context) {
        for (int member = 0; member < context.peers.length; member++) {
            Peer peer = context.peers[member];
            if (!peer.self && !peer.closed && !context.bookmarks.get(member)) return member;
        }
        return -1;
    }

    private boolean release(Context context) {
        if (unheard(context) >= 0) return false;
        engine.contexts.release(context);
        for (Peer peer : context.peers) {
            if (peer.foreign && --peer.contexts == 0) parting.add(peer);
        }
        return true;
    }

    private boolean part(Peer peer) {
        if (!peer.closed) {
            if (!peer.farewellSent && peer.outbox.isIdle() && peer.inbox.isIdle()) {
                peer.farewellSent = true;
                peer.outbox.notice(Frames.FAREWELL, 0, 0);
            }
            if (!peer.farewellSent || !peer.farewellReceived || peer.backlogged || !peer.link.isDrained()) return false;
        }
        engine.remove(peer);
        return true;
    }

    @Override
    protected boolean poll() {
        return engine.attend();
    }

    @Override
    protected void withdraw() {}

    @Override
    public void checkPeers() {}

    @Override
    protected String describeWait() {
        for (Context context : draining) {
            int member = unheard(context);
            if (member >= 0) return "for " + context.describe(member) + " to close a communicator that they share";
        }
        return "to disconnect";
    }
}
