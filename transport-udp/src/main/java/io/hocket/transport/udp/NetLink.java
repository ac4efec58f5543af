package io.hocket.transport.udp;

import io.hocket.HocketException;
import io.hocket.core.memory.Native;
import io.hocket.core.transport.Link;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// A [Link] to a process on another host. Its two halves come to be when they are first needed.
final class NetLink implements Link {
    /// Frames that follow each other this closely, with no wait between, make a burst.
    private static final long BURST_GAP_NANOS = 20_000;

    /// After this many frames of a burst, frames share packets.
    private static final int FRAMES_SENT_AT_ONCE = 1;

    private final UdpTransport transport;
    private final ReentrantLock lock;
    private final long peerId;

    /// Read only when it is needed, since most links of a large job never are.
    private final byte[] address;

    private final long lane;

    private @Nullable Outbound out;
    private @Nullable Inbound in;

    // The current frame, for the engine's thread.
    private long frame;
    private int payloadBytes;

    private long receivesSeen;
    private long waitsSeen;
    private long lastSentNanos;
    private int burst;
    private boolean accepted;
    private boolean inputEnded;
    private boolean discarding;
    private boolean leavingMarked;

    private volatile boolean leaving;
    private volatile boolean closed;
    private volatile @Nullable String loss;
    private volatile @Nullable String refusal;

    NetLink(UdpTransport transport, long peerId, byte[] address, long lane) {
        this.transport = transport;
        this.lock = transport.lock;
        this.peerId = peerId;
        this.address = address;
        this.lane = lane;
    }

    /// Tells a link from the others of its endpoint.
    record Name(long peerId, long lane) {}

    Name name() {
        return new Name(peerId, lane);
    }

    private Outbound outbound() {
        if (out == null) {
            out = new Outbound(transport, this, Address.read(address), lane);
            transport.onTalking(this);
            if (discarding) out.end();
            else out.dial();
        }
        return out;
    }

    /// Returns false if this has a connection from the peer already.
    boolean attach(Inbound inbound) {
        if (in != null) return false;
        if (refusal != null) transport.breakDown(new HocketException("a peer is running, but " + refusal));
        in = inbound;
        transport.onTalking(this);
        if (transport.isLeaving() && !leavingMarked) inbound.reply(Reply.LEAVING);
        if (inbound.hasFrame()) onFrame();
        inbound.attach(this);
        return true;
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public int maxPayloadBytes() {
        return FrameQueue.MAX_PAYLOAD_BYTES;
    }

    @Override
    public long claim(int bytes) {
        lock.lock();
        try {
            return outbound().claim(bytes);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void publish(long first, long second, long third, int bytes) {
        lock.lock();
        try {
            Outbound outbound = outbound();
            boolean couldWait = outbound.append(first, second, third, bytes);
            if (couldWait && isInBurst()) {
                transport.defer(outbound);
            } else {
                outbound.flush();
                lastSentNanos = System.nanoTime();
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean isInBurst() {
        if (waitsSeen != transport.waits) {
            waitsSeen = transport.waits;
            burst = 0;
        }
        if (burst >= FRAMES_SENT_AT_ONCE && transport.hasDeferred()) return true;
        if (burst > 0 && System.nanoTime() - lastSentNanos > BURST_GAP_NANOS) burst = 0;
        return burst++ >= FRAMES_SENT_AT_ONCE;
    }

    @Override
    public boolean poll() {
        lock.lock();
        try {
            if (!hasFrame() && !fetch()) return false;
            frame = Objects.requireNonNull(in).frame();
            payloadBytes = (int) (Native.getLong(frame) >> 32);
            return true;
        } finally {
            lock.unlock();
        }
    }

    boolean hasFrame() {
        return in != null && in.hasFrame();
    }

    /// All links share the UDP socket, so in a sweep over many of them only the first reads it.
    private boolean fetch() {
        transport.onWait();
        if (receivesSeen == transport.receives) transport.pollSockets();
        receivesSeen = transport.receives;
        if (in != null && !in.hasFrame() && in.expectsLarge()) in.onReady();
        return hasFrame();
    }

    @Override
    public long header(int word) {
        return Native.getLong(frame + Long.BYTES + (long) word * Long.BYTES);
    }

    @Override
    public int payloadBytes() {
        return payloadBytes;
    }

    @Override
    public long payloadAddress() {
        return frame + FrameQueue.HEADER_BYTES;
    }

    @Override
    public void release() {
        lock.lock();
        try {
            Objects.requireNonNull(in).release();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public long reach(long location, long bytes) {
        throw new HocketException("the memory of a process on another host cannot be reached");
    }

    /// Frames wake a remote peer, and there is nothing else for it to wake to.
    @Override
    public void wake() {}

    @Override
    public void watch() {
        if (!closed && loss == null) locked(this::outbound);
    }

    @Override
    public boolean isLeaving() {
        return leaving;
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public boolean hasDied() {
        return closed || loss != null;
    }

    @Override
    public Optional<String> causeOfLoss() {
        return Optional.ofNullable(loss != null ? loss : refusal);
    }

    @Override
    public boolean isDrained() {
        lock.lock();
        try {
            return out == null || out.isDrained();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void endInput() {
        locked(() -> {
            inputEnded = true;
            loss = null;
            if (in != null) in.discard();
        });
    }

    @Override
    public void discardOutput() {
        locked(() -> {
            discarding = true;
            if (out != null) out.end();
        });
    }

    @Override
    public void close() {
        locked(() -> {
            transport.remove(this);
            free();
        });
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    // The rest is for the transport and the two halves, which hold the lock.

    void onFrame() {
        if (!accepted) transport.offer(this);
        accepted = true;
        transport.ring();
    }

    void onLeaving() {
        leaving = true;
        transport.ring();
    }

    void onClosed() {
        closed = true;
        transport.ring();
    }

    /// Nothing listens any more. A rank of the same job, on lane 0, may have left without ever hearing from this one,
    /// and if it has died its launcher says so. Any other peer would have disconnected first.
    void onRefused(String reason) {
        if (lane != 0 || in != null) {
            onBroken(reason);
            return;
        }
        refusal = reason;
        onLeaving();
        onClosed();
    }

    void onBroken(String reason) {
        if (!closed && !inputEnded && loss == null) loss = reason;
        transport.ring();
    }

    void tick(long nowNanos) {
        if (out != null) out.tick(nowNanos);
        if (in != null) in.tick(nowNanos);
    }

    void announceLeaving() {
        leavingMarked = out != null;
        if (out != null) out.mark(FrameQueue.LEAVING);
        else if (in != null) in.reply(Reply.LEAVING);
    }

    void announceClosing() {
        if (in != null) in.discard();
        // A connection that was made since must say it too, because closing without leaving reads as a failure.
        if (out != null && !leavingMarked && transport.isLeaving()) announceLeaving();
        if (out != null) out.mark(FrameQueue.CLOSED);
        else if (in != null) in.reply(Reply.CLOSED);
    }

    void free() {
        if (out != null) out.free();
        if (in != null) in.free();
    }
}
