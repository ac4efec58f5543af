package io.hocket.transport.shm;

import io.hocket.HocketException;
import io.hocket.core.memory.Native;
import io.hocket.core.transport.Doorbell;
import io.hocket.core.transport.Link;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The two ends that this process has of a pair of [Ring]s. Each ring comes to be when its sender first needs it.
final class ShmLink implements Link {
    private final ShmTransport transport;
    private final BackFile peer;
    private final Doorbell peerBell;
    private final long ownBase;
    private final long peerBase;
    private final int maxPayloadBytes;
    private final long lane;
    private boolean discarding;
    private int outIndex;

    private @Nullable Staging staging;
    private long outRing;
    private long outSlot;
    private long outEnd;
    private long tail;
    private long tailLimit;
    private long stagedOffset;

    private long inRing;
    private long inSlot;
    private long inEnd;
    private long head;
    private int inPayloadBytes;

    ShmLink(ShmTransport transport, BackFile own, BackFile peer, long lane) {
        this.lane = lane;
        this.transport = transport;
        this.peer = peer;
        this.peerBell = peer.doorbell();
        this.ownBase = own.base();
        this.peerBase = peer.base();
        this.maxPayloadBytes = own.layout().blockBytes();
        endInput();
    }

    /// Returns what the peer calls the ring on which it sends here.
    long inboundName() {
        return Layout.ringName(peer.token(), -lane);
    }

    @Override
    public int maxPayloadBytes() {
        return maxPayloadBytes;
    }

    @Override
    public long claim(int payloadBytes) {
        if (tail == tailLimit && !findRoom()) return NO_ROOM;
        if (payloadBytes <= Ring.INLINE_BYTES) return outSlot + Ring.PAYLOAD_OFFSET;
        stagedOffset = Objects.requireNonNull(staging).carve(payloadBytes, tail);

        return stagedOffset == Staging.FULL ? NO_ROOM : ownBase + stagedOffset;
    }

    @Override
    public void publish(long first, long second, long third, int payloadBytes) {
        long slot = outSlot;
        long frames = tail + 1;
        if (payloadBytes > Ring.INLINE_BYTES) Native.putLong(slot + Ring.PAYLOAD_OFFSET, stagedOffset);
        Native.putLong(slot + Ring.HEADER_OFFSET, first);
        Native.putLong(slot + Ring.HEADER_OFFSET + Long.BYTES, second);
        Native.putLong(slot + Ring.HEADER_OFFSET + 2 * Long.BYTES, third);
        Native.putLongRelease(slot, (long) payloadBytes << 32 | (frames & 0xffffffffL)); // Pairs with poll.
        tail = frames;
        slot += Ring.SLOT_BYTES;
        outSlot = slot == outEnd ? outRing + Ring.SLOTS_OFFSET : slot;
        peerBell.ring();
    }

    @Override
    public boolean poll() {
        long stamp = Native.getLongAcquire(inSlot);
        if ((int) stamp != (int) (head + 1)) return false;
        inPayloadBytes = (int) (stamp >>> 32);
        return true;
    }

    @Override
    public long header(int word) {
        return Native.getLong(inSlot + Ring.HEADER_OFFSET + (long) word * Long.BYTES);
    }

    @Override
    public int payloadBytes() {
        return inPayloadBytes;
    }

    @Override
    public long payloadAddress() {
        long inline = inSlot + Ring.PAYLOAD_OFFSET;
        return inPayloadBytes <= Ring.INLINE_BYTES ? inline : peerBase + Native.getLong(inline);
    }

    @Override
    public void release() {
        long slot = inSlot + Ring.SLOT_BYTES;
        inSlot = slot == inEnd ? inRing + Ring.SLOTS_OFFSET : slot;
        Native.putLongRelease(inRing + Ring.HEAD_OFFSET, ++head); // Pairs with findRoom and Staging.reclaim.
        peerBell.ring();
    }

    @Override
    public long reach(long location, long bytes) {
        return peer.heapAddress(location, bytes);
    }

    @Override
    public void wake() {
        peerBell.ring();
    }

    @Override
    public boolean isLeaving() {
        return Native.getLongAcquire(peerBase + Layout.LEAVING_OFFSET) != 0;
    }

    @Override
    public boolean isClosed() {
        return Native.getLongAcquire(peerBase + Layout.CLOSED_OFFSET) != 0;
    }

    @Override
    public boolean hasDied() {
        return isClosed() || !peer.ownerLives();
    }

    @Override
    public void announceDeath() {
        if (!isLeaving()) Native.putLongRelease(peerBase + Layout.CLOSED_OFFSET, 1);
    }

    @Override
    public boolean forEachUnread(HeaderVisitor visitor) {
        if (outRing == 0) return true;
        int slots = Ring.slots((int) (outEnd - outRing));
        long released = Native.getLongAcquire(outRing + Ring.HEAD_OFFSET);
        for (long frame = Math.max(released, tail - slots); frame < tail; frame++) {
            long header = outRing + Ring.SLOTS_OFFSET + frame % slots * Ring.SLOT_BYTES + Ring.HEADER_OFFSET;
            visitor.visit(Native.longAt(header, 0), Native.longAt(header, 1), Native.longAt(header, 2));
        }
        return tail - released <= slots;
    }

    @Override
    public boolean isDrained() {
        return outRing == 0 || Native.getLongAcquire(outRing + Ring.HEAD_OFFSET) == tail;
    }

    /// Polls then read a word that stays zero, and so need no branch for a link without a ring.
    @Override
    public void endInput() {
        inSlot = ownBase + Layout.DOORBELL_OFFSET - Long.BYTES;
        head = 0;
    }

    @Override
    public void discardOutput() {
        discarding = true;
        if (staging != null) staging.discard();
    }

    @Override
    public void close() {
        if (staging != null) {
            staging.close();
            Native.clear(outRing, Math.min(outEnd - outRing, Ring.SLOTS_OFFSET + (tail + 1) * Ring.SLOT_BYTES));
            transport.freeRing(outIndex);
        }
        transport.remove(this);
    }

    /// Reads the receiver's cache line, so it is called only when the ring seems full.
    private boolean findRoom() {
        if (outRing == 0) openOutbound();
        long released = discarding ? tail : Native.getLongAcquire(outRing + Ring.HEAD_OFFSET);
        tailLimit = released + Ring.slots((int) (outEnd - outRing));
        return tail < tailLimit;
    }

    private void openOutbound() {
        BackFile own = transport.file();
        int index = transport.reserveRing();
        long ring = ownBase + own.layout().ringAt(index);
        Staging blocks = new Staging(transport.pool(), ring + Ring.HEAD_OFFSET);
        if (discarding) blocks.discard();
        else enterInDirectory(Layout.ringName(own.token(), lane) | index);
        staging = blocks;
        outIndex = index;
        outRing = ring;
        outSlot = outRing + Ring.SLOTS_OFFSET;
        outEnd = outRing + own.layout().ringBytes();
    }

    private void enterInDirectory(long entry) {
        int limit = peer.layout().directoryEntries();
        for (int i = 0; i < limit; i++) {
            if (Native.compareAndSetLong(peerBase + Layout.DIRECTORY_OFFSET + (long) i * Long.BYTES, 0, entry)) {
                Native.getAndAddLong(peerBase + Layout.ARRIVALS_OFFSET, 1);
                return;
            }
        }
        throw new HocketException(limit + " processes already wait for a peer to notice them, which is the limit");
    }

    void openInbound(int ringIndex) {
        inRing = peerBase + peer.layout().ringAt(ringIndex);
        inEnd = inRing + peer.layout().ringBytes();
        inSlot = inRing + Ring.SLOTS_OFFSET;
    }

    /// Like [#poll], for a thread that does not own the link: it writes nothing, and may be wrong either way.
    boolean seemsToHaveFrame() {
        return (int) Native.getLongAcquire(inSlot) == (int) (head + 1);
    }

    BackFile peer() {
        return peer;
    }
}
