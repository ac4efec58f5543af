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
            receive.accept(peer, (int) Native.getLong(payload), Native.getLong(payload + Long.BYTES));
        } else {
            if (!receive.take(payload, link.payloadBytes())) eagerReceive = receive;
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
            message.sendId = (int) Native.getLong(link.payloadAddress());
            message.preview = Native.intAt(link.payloadAddress(), 1);
            message.sharedLocation = Native.getLong(link.payloadAddress() + Long.BYTES);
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

    private void append(Message message) {
        Native.MEMORY.write(message.address + eagerArrivedBytes, link.payloadAddress(), link.payloadBytes());
        eagerArrivedBytes += link.payloadBytes();
        if (eagerArrivedBytes == message.bytes) eagerMessage = null;
    }

    private void onNotice(long first, int id) {
        switch (Frames.kind(first)) {
            case Frames.DATA -> onData(id);
            case Frames.CREDIT -> peer.credit += link.header(2);
            case Frames.ACCEPT ->
                peer.outbox
                        .announced
                        .get(id)
                        .onAccept((int) Frames.subject(first), link.header(2), Native.getLong(link.payloadAddress()));
            case Frames.PUSHED -> {
                if (accepted.get(id).advance(link.header(2))) accepted.remove(id);
            }
            case Frames.RELEASE -> peer.outbox.announced.get(id).onRelease();
            case Frames.REFUSE -> peer.outbox.announced.get(id).onRefuse();
            case Frames.CANCEL -> {
                Message message = engine.contexts.takeAnnounced(peer, link.header(2), id);
                if (message != null) drop(message);
            }
            case Frames.ABORT -> onAbort(id);
            case Frames.BOOKMARK -> {
                Context context = engine.contexts.find(link.header(2));
                if (context != null) context.onBookmark(peer, id);
                engine.waiting.wakeAll();
            }
            case Frames.GIVEN_UP -> {
                Context context = engine.contexts.find(link.header(2));
                if (context != null) context.givenUp.set(id);
                engine.waiting.wakeAll();
            }
            default ->
                throw new HocketException("rank %d: a frame from rank %d has the unknown kind %d"
                        .formatted(engine.worldRank(), peer.name.rank(), Frames.kind(first)));
        }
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
            if (accepted.get(id).take(link.payloadAddress(), link.payloadBytes())) accepted.remove(id);
        } else if (eagerReceive != null) {
            if (eagerReceive.take(link.payloadAddress(), link.payloadBytes())) eagerReceive = null;
        } else if (eagerMessage != null) {
            append(eagerMessage);
        }
    }

    private void onAbort(int id) {
        if (id != Frames.LAST_EAGER) {
            accepted.get(id).onAbort();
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
