package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.Type;
import io.hocket.core.memory.Native;
import io.hocket.core.transport.Link;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/// Acts on the frames that come from one peer.
final class Inbox {
    /// Keeps one busy peer from starving the others, and this rank's own sends.
    private static final int FRAMES_PER_DRAIN = 64;

    private static final int SPARE_MESSAGES = 64;

    private final Engine engine;
    private final Peer peer;
    private final Link link;
    final IdTable<Receive> accepted = new IdTable<>();
    private final ArrayDeque<Message> spareMessages = new ArrayDeque<>(1);

    // Where the rest of the last eager message goes: to one of these, or nowhere.
    private @Nullable Receive eagerReceive;
    private @Nullable Message eagerMessage;
    private long eagerArrivedBytes;

    Inbox(Engine engine, Peer peer) {
        this.engine = engine;
        this.peer = peer;
        this.link = peer.link;
    }

    /// Handles the current frame and some after it.
    boolean drain() {
        boolean served = false;
        int frames = 0;
        do {
            long first = link.header(0);
            if (Frames.kind(first) > Frames.ANNOUNCE) {
                if (Frames.kind(first) == Frames.FAREWELL) return onFarewell();
                if (Frames.kind(first) == Frames.SURVEY) {
                    engine.deadlocks.onFrame(peer);
                    frames--; // Looking for movement is not movement.
                } else {
                    onNotice(first, (int) link.header(1));
                    served = true;
                }
            } else {
                Context context = engine.contexts.find(Frames.subject(first));
                long envelope = link.header(1);
                int source = Frames.source(envelope);
                int tag = Frames.tag(envelope);
                check(Frames.hasType(first) && (tag | link.header(2)) >= 0 && isMember(context, source));
                Receive receive = context == null ? null : context.posted.find(source, tag);
                if (context != null && receive != null) {
                    context.unpost(receive);
                    onExpected(receive, first, source, tag);
                    served = true;
                } else if (served) {
                    // The caller may be done now and about to post this message's receive, which saves a copy.
                    return true;
                } else {
                    onUnexpected(context, first, source, tag);
                }
            }
            link.release();
        } while (++frames < FRAMES_PER_DRAIN && link.poll());
        return frames > 0;
    }

    private void onExpected(Receive receive, long first, int source, int tag) {
        long bytes = link.header(2);
        long payload = link.payloadAddress();
        receive.match(source, tag, Frames.type(first), bytes);
        peer.countReceived(bytes);
        if (Frames.kind(first) == Frames.ANNOUNCE) {
            receive.accept(peer, announcedId(), Native.getLong(payload + Long.BYTES));
        } else {
            if (!deliver(receive)) eagerReceive = receive;
            peer.repay(bytes);
        }
    }

    private void onUnexpected(@Nullable Context context, long first, int source, int tag) {
        Message message = spareMessages.poll();
        if (message == null) message = new Message(peer);
        Type type = Frames.type(first);
        if (message.type != type) message.type = type;
        message.source = source;
        message.tag = tag;
        message.channel = Frames.subject(first);
        message.bytes = link.header(2);
        if (Frames.kind(first) == Frames.ANNOUNCE) {
            message.sendId = announcedId();
            message.preview = Native.intAt(link.payloadAddress(), 1);
            message.sharedLocation = Native.getLong(link.payloadAddress() + Long.BYTES);
            engine.onSendHeld(peer);
        } else {
            message.sendId = Message.EAGER;
            message.allocate();
            eagerArrivedBytes = 0;
            eagerMessage = message;
            append(message);
        }
        if (context == null || context.closed) dropUnreceived(message);
        else context.keep(message);
    }

    private int announcedId() {
        check(link.payloadBytes() == Frames.ANNOUNCE_PAYLOAD_BYTES);
        int id = (int) Native.getLong(link.payloadAddress());
        check(id >= 0);
        return id;
    }

    /// Gives the payload to a receive, and returns whether it was the last part.
    private boolean deliver(Receive receive) {
        check(link.payloadBytes() <= receive.missingBytes());
        return receive.take(link.payloadAddress(), link.payloadBytes());
    }

    private void append(Message message) {
        check(link.payloadBytes() <= message.bytes - eagerArrivedBytes);
        Native.MEMORY.write(message.address + eagerArrivedBytes, link.payloadAddress(), link.payloadBytes());
        eagerArrivedBytes += link.payloadBytes();
        if (eagerArrivedBytes == message.bytes) eagerMessage = null;
    }

    private void onNotice(long first, int id) {
        switch (Frames.kind(first)) {
            case Frames.DATA -> onData(id);
            case Frames.CREDIT -> peer.credit += link.header(2);
            case Frames.ACCEPT -> {
                Send send = known(peer.outbox.announced, id);
                check(send.offers(link.header(2)) && link.payloadBytes() == Long.BYTES);
                send.onAccept((int) Frames.subject(first), link.header(2), Native.getLong(link.payloadAddress()));
            }
            case Frames.PUSHED -> {
                Receive receive = known(accepted, id);
                check(link.header(2) == receive.missingBytes());
                receive.advance(link.header(2));
                accepted.remove(id);
            }
            case Frames.RELEASE -> known(peer.outbox.announced, id).onRelease();
            case Frames.REFUSE -> {
                Send send = known(peer.outbox.announced, id);
                check(send.offers(0));
                send.onRefuse();
            }
            case Frames.CANCEL -> {
                check(id >= 0);
                Message message = engine.contexts.takeAnnounced(peer, link.header(2), id);
                if (message != null) drop(message);
            }
            case Frames.ABORT -> onAbort(id);
            case Frames.BOOKMARK -> {
                Context context = engine.contexts.find(link.header(2));
                check(isMember(context, id));
                if (context != null) context.onBookmark(peer, id);
                engine.waiting.wakeAll();
            }
            case Frames.GIVEN_UP -> {
                Context context = engine.contexts.find(link.header(2));
                check(isMember(context, id));
                if (context != null) context.givenUp.set(id);
                engine.waiting.wakeAll();
            }
            default -> throw malformed();
        }
    }

    private static boolean isMember(@Nullable Context context, int member) {
        return member >= 0 && member < (context == null || context.size() == 0 ? Frames.RANK_LIMIT : context.size());
    }

    private <E> E known(IdTable<E> table, int id) {
        E entry = table.find(id);
        if (entry == null) throw malformed();
        return entry;
    }

    private void check(boolean wellFormed) {
        if (!wellFormed) throw malformed();
    }

    /// Nothing that follows on the link can be trusted, so the engine stops.
    private HocketException malformed() {
        String problem = "rank %d: process %s sent a malformed frame of kind %d"
                .formatted(engine.worldRank(), peer.name, Frames.kind(link.header(0)));
        engine.recordBreakdown(new Stop(problem));
        return new HocketException(problem);
    }

    private boolean onFarewell() {
        link.release();
        link.endInput();
        peer.farewellReceived = true;
        return true;
    }

    /// Returns whether no message is partly here.
    boolean isIdle() {
        return accepted.size() == 0 && eagerReceive == null;
    }

    /// Ends the messages of which the rest will never come.
    void onClosed() {
        for (int id = 0; id < accepted.limit(); id++) {
            if (accepted.find(id) != null) onAbort(id);
        }
        onAbort(Frames.LAST_EAGER);
    }

    private void onData(int id) {
        if (id != Frames.LAST_EAGER) {
            if (deliver(known(accepted, id))) accepted.remove(id);
        } else if (eagerReceive != null) {
            if (deliver(eagerReceive)) eagerReceive = null;
        } else if (eagerMessage != null) {
            append(eagerMessage);
        }
    }

    private void onAbort(int id) {
        if (id != Frames.LAST_EAGER) {
            known(accepted, id).onAbort();
            accepted.remove(id);
        } else if (eagerReceive != null) {
            eagerReceive.onAbort();
            eagerReceive = null;
        } else if (eagerMessage != null) {
            Message message = eagerMessage;
            Context context = engine.contexts.find(message.channel);
            if (context != null) context.unexpected.remove(message);
            drop(message);
        }
    }

    /// Gives an unexpected message, which may still be arriving, to its receive.
    void hand(Message message, Receive receive) {
        receive.match(message.source, message.tag, message.type, message.bytes);
        peer.countReceived(message.bytes);
        if (message.sendId != Message.EAGER) {
            receive.accept(peer, message.sendId, message.sharedLocation);
        } else if (!receive.take(message.address, message == eagerMessage ? eagerArrivedBytes : message.bytes)) {
            eagerReceive = receive;
        }
        retire(message);
    }

    void dropUnreceived(Message message) {
        engine.unreceived.add(message);
        drop(message);
    }

    /// Discards an unexpected message that no receive will take.
    void drop(Message message) {
        if (message.sendId != Message.EAGER) peer.outbox.notice(Frames.REFUSE, message.sendId, 0);
        retire(message);
    }

    private void retire(Message message) {
        if (message == eagerMessage) eagerMessage = null;
        if (message.sendId == Message.EAGER) peer.repay(message.bytes);
        else engine.onHeldSendTaken();
        if (message.indexed || spareMessages.size() == SPARE_MESSAGES) {
            message.free();
        } else {
            message.trim();
            spareMessages.push(message);
        }
    }

    void close() {
        for (Message message; (message = spareMessages.poll()) != null; ) message.free();
    }
}
