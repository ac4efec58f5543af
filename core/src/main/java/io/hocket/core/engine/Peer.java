package io.hocket.core.engine;

import io.hocket.core.transport.Link;

/// One other rank, or this one, as the engine talks to it.
///
/// Flow control is by credit. A sender spends some for each eager message, and gets it back once that has been
/// received. Without credit a message is only announced, and its bytes stay with the sender until a receive matches.
final class Peer {
    /// About what the receiver spends to remember a message.
    private static final int MESSAGE_OVERHEAD_BYTES = 128;

    final int worldRank;
    final Link link;
    final Outbox outbox;
    final Inbox inbox;
    private final Engine engine;
    private final long repayAtBytes;
    /// The most bytes that go as one frame, with no bookkeeping.
    final int directLimitBytes;

    long credit;
    private long owed;
    /// Whether the outbox holds something, which a new message must not overtake.
    boolean backlogged;
    /// Whether the engine's sweeps include this peer.
    boolean active;
    /// Whether the peer has left, and all that it sent before has been taken in.
    volatile boolean gone;

    Peer(Engine engine, int worldRank, Link link, long credit, long grantedCredit) {
        this.engine = engine;
        this.worldRank = worldRank;
        this.link = link;
        this.credit = credit;
        this.repayAtBytes = grantedCredit / 4;
        this.directLimitBytes = Math.min(link.maxPayloadBytes(), Send.SMALLEST_FRAGMENT_BYTES);
        this.outbox = new Outbox(this);
        this.inbox = new Inbox(engine, this);
    }

    static long cost(long bytes) {
        return bytes + MESSAGE_OVERHEAD_BYTES;
    }

    /// Notes that an eager message of this peer's takes no more room here.
    void repay(long bytes) {
        owed += cost(bytes);
        if (owed >= repayAtBytes) returnCredit();
    }

    private void returnCredit() {
        outbox.notice(Frames.CREDIT, 0, owed);
        owed = 0;
    }

    void activate() {
        if (!active) engine.activate(this);
    }

    boolean poll() {
        boolean moved = link.poll() && inbox.drain();
        return backlogged ? outbox.flush() || moved : moved;
    }
}
