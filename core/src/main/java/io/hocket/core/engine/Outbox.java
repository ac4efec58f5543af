package io.hocket.core.engine;

import io.hocket.core.memory.Native;
import io.hocket.core.transport.Link;
import java.util.ArrayDeque;
import java.util.Arrays;

/// What waits for room on the link to one peer. Notices go first, then messages in the order they were started,
/// then the data of messages that the peer has accepted.
final class Outbox {
    private static final int NOTICE_WORDS = 4;

    private final Peer peer;
    private final Link link;
    private final ArrayDeque<Send> unopened = new ArrayDeque<>(1);
    private final ArrayDeque<Send> accepted = new ArrayDeque<>(1);
    final IdTable<Send> announced = new IdTable<>();
    private long[] notices = {};
    private int noticesStart;
    private int noticesEnd;

    Outbox(Peer peer) {
        this.peer = peer;
        this.link = peer.link;
    }

    void open(Send send) {
        link.claim(0); // A link that cannot be set up throws here, before the send is queued.
        unopened.add(send);
        if (!peer.backlogged) flush();
    }

    void stream(Send send) {
        accepted.add(send);
        peer.backlogged = true;
    }

    /// Takes out a message of which nothing has been sent.
    void remove(Send send) {
        unopened.remove(send);
    }

    /// Returns whether the peer has yet to learn of some message, or to get all of an eager one.
    boolean hasUnopened() {
        return !unopened.isEmpty();
    }

    /// Returns whether nothing waits for room or for the peer's answer.
    boolean isIdle() {
        return !peer.backlogged && announced.size() == 0;
    }

    /// Ends the sends that wait for an answer, and lets the others run out.
    void onClosed() {
        accepted.clear();
        for (int id = 0; id < announced.limit(); id++) {
            Send send = announced.find(id);
            if (send != null) send.onPeerClosed();
        }
        if (peer.backlogged) flush();
    }

    void notice(long first, long second, long third) {
        notice(first, second, third, 0);
    }

    void notice(long first, long second, long third, long payload) {
        if (noticesEnd == notices.length) {
            noticesEnd -= noticesStart;
            notices = Arrays.copyOfRange(notices, noticesStart, noticesStart + 2 * noticesEnd + NOTICE_WORDS);
            noticesStart = 0;
        }
        notices[noticesEnd++] = first;
        notices[noticesEnd++] = second;
        notices[noticesEnd++] = third;
        notices[noticesEnd++] = payload;
        flushNotices();
        if (noticesEnd != 0) {
            peer.backlogged = true;
            peer.activate();
        }
    }

    /// Sends what there is room for, and returns whether anything went.
    boolean flush() {
        boolean moved = flushNotices();
        if (noticesEnd == 0) moved |= flush(unopened);
        if (noticesEnd == 0) moved |= flush(accepted);
        peer.backlogged = noticesEnd != 0 || !unopened.isEmpty() || !accepted.isEmpty();
        if (peer.backlogged) peer.activate();
        return moved;
    }

    private boolean flushNotices() {
        boolean moved = false;
        for (; noticesStart < noticesEnd; noticesStart += NOTICE_WORDS, moved = true) {
            long address = link.claim(Long.BYTES);
            if (address == Link.NO_ROOM) return moved;
            Native.putLong(address, notices[noticesStart + 3]);
            link.publish(notices[noticesStart], notices[noticesStart + 1], notices[noticesStart + 2], Long.BYTES);
        }
        noticesStart = 0;
        noticesEnd = 0;
        return moved;
    }

    private static boolean flush(ArrayDeque<Send> queue) {
        boolean moved = false;
        for (Send send; (send = queue.peek()) != null && send.sendFrame(); moved = true) {
            if (!send.hasFramesToSend()) {
                queue.remove();
                send.onFramesSent();
            }
        }
        return moved;
    }
}
