package io.hocket.core.engine;

import io.hocket.ProcessName;
import io.hocket.core.transport.Link;

/// One other rank, or this one, as the engine talks to it.
///
/// Flow control is by credit. A sender spends some for each eager message, and gets it back once that has been
/// received. Without credit a message is only announced, and its bytes stay with the sender until a receive matches.
public final class Peer {
    /// About what the receiver spends to remember a message.
    private static final int MESSAGE_OVERHEAD_BYTES = 128;

    final ProcessName name;
    final boolean self;

    /// Whether this came with a connection, rather than with the world.
    public final boolean foreign;

    /// Whether it is reached over the network, and so shares no memory.
    public final boolean remote;

    final Link link;
    final Outbox outbox;
    final Inbox inbox;
    private final Engine engine;
    private final long repayAtBytes;
    /// The most bytes that go as one frame, with no bookkeeping.
    final int directLimitBytes;

    long credit;
    private long owed;
    // The progress thread reads these without the lock.
    long sentMessages;
    long sentBytes;
    private long receivedMessages;
    private long receivedBytes;
    /// Whether the outbox holds something, which a new message must not overtake.
    boolean backlogged;
    /// Whether the engine's sweeps include this peer.
    boolean active;
    /// Whether the peer has left, and all that it sent before has been taken in.
    boolean gone;

    /// Whether it is gone and will not answer anything either.
    boolean closed;

    /// Whether it closed without leaving in good order.
    boolean lost;

    /// Whether some call has failed for that.
    boolean lossReported;

    /// How many contexts have a foreign peer.
    int contexts;

    boolean farewellSent;
    boolean farewellReceived;

    Peer(Engine engine, ProcessName name, boolean foreign, Link link, long credit, long grantedCredit) {
        this.engine = engine;
        this.name = name;
        this.self = !foreign && name.rank() == engine.worldRank();
        this.foreign = foreign;
        this.link = link;
        this.credit = credit;
        this.repayAtBytes = grantedCredit / 4;
        this.remote = link.isRemote();
        this.directLimitBytes = Math.min(
                link.maxPayloadBytes(), remote ? Send.SMALLEST_REMOTE_FRAGMENT_BYTES : Send.SMALLEST_FRAGMENT_BYTES);
        this.outbox = new Outbox(this);
        this.inbox = new Inbox(engine, this);
    }

    static long cost(long bytes) {
        return bytes + MESSAGE_OVERHEAD_BYTES;
    }

    void countSent(long bytes) {
        sentMessages++;
        sentBytes += bytes;
    }

    void countReceived(long bytes) {
        receivedMessages++;
        receivedBytes += bytes;
    }

    /// Adds to counts in the order of [Traffic].
    void addTrafficTo(long[] counts) {
        counts[0] += sentMessages;
        counts[1] += sentBytes;
        counts[2] += receivedMessages;
        counts[3] += receivedBytes;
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
        if (!active) engine.peers.activate(this);
    }

    boolean poll() {
        boolean moved = link.poll() && inbox.drain();
        return backlogged ? outbox.flush() || moved : moved;
    }

    /// Ends what waits for an answer. Eager messages to a rank that left in good order still succeed, as they would
    /// have a moment earlier; with no credit, none to a lost one does.
    void onClosed() {
        closed = true;
        lost = !link.isLeaving() || (foreign && !link.isClosed());
        credit = lost ? -1 : Long.MAX_VALUE / 2;
        link.discardOutput();
        inbox.onClosed();
        outbox.onClosed();
    }
}
