package io.hocket.transport.udp;

import io.hocket.HocketException;
import io.hocket.core.net.Network;
import io.hocket.core.os.Congestion;
import io.hocket.core.transport.Link;
import io.hocket.shaded.agrona.UnsafeApi;
import io.hocket.shaded.agrona.concurrent.UnsafeBuffer;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/// The sending half of a link: a connection that this endpoint makes, and an Aeron publication once it is busy.
final class Outbound implements Watched, Datagrams.Reader {
    /// A publication takes a millisecond to make, and the first of them starts the driver.
    private static final int SMALL_FRAMES_BEFORE_AERON = 64;

    private static final int MAX_WAITING_BYTES = 32 * 1024;
    private static final long REDIAL_NANOS = 3_000_000_000L;
    private static final long MAX_DIALS = Network.SILENCE_LIMIT.toNanos() / REDIAL_NANOS;

    private static final long MAX_STALLS = Network.SILENCE_LIMIT.toNanos() / Reply.REPORT_NANOS;

    private enum State {
        DIALLING,
        AWAITING_WELCOME,
        OPEN,
        ENDED
    }

    private final UdpTransport transport;
    private final NetLink link;
    private final Address peer;
    private final InetSocketAddress target;
    private final Greeting greeting;
    private final FrameQueue large = new FrameQueue();
    private final FrameQueue small = new FrameQueue();
    private final ByteBuffer replies = ByteBuffer.allocate(256);

    private State state = State.DIALLING;
    private @Nullable SocketChannel channel;
    private @Nullable SelectionKey key;
    private AeronLanes.@Nullable Sending aeron;
    private FrameQueue claimed = large;
    private long dialNanos;

    /// Redials are counted, not timed, so that the time for which this process is paused does not count.
    private int dials;

    private int mtuBytes;
    private int smallFrames;
    private int sequence;
    private int confirmed;
    private int confirmationAsked;

    /// How many of the peer's reports in a row have shown it waiting for the same frame.
    private int stalls;

    private long stallNanos;

    Outbound(UdpTransport transport, NetLink link, Address peer, long lane) {
        this.transport = transport;
        this.link = link;
        this.peer = peer;
        this.target = new InetSocketAddress(transport.network.choose(peer.hosts()), peer.tcpPort());
        try {
            Address own = transport.own;
            this.greeting = new Greeting(peer.password(), own.id(), lane, Key.random(), own.udpPort());
        } catch (IOException e) {
            throw cannotDial(e);
        }
    }

    void dial() {
        dialNanos = System.nanoTime();
        dials++;
        state = State.DIALLING;
        replies.clear();
        SocketChannel opened;
        try {
            opened = SocketChannel.open();
        } catch (IOException e) {
            throw cannotDial(e);
        }
        channel = opened;
        try {
            Network.watchForSilence(opened);
            Congestion.avoidPacing(UnsafeApi.getInt(opened, UnsafeApi.objectFieldOffset(opened.getClass(), "fdVal")));
            opened.configureBlocking(false);
            opened.connect(target);
            key = transport.watch(opened, SelectionKey.OP_CONNECT, this);
            greetIfConnected(opened);
        } catch (IOException e) {
            onFailure(e);
        }
    }

    private HocketException cannotDial(IOException cause) {
        return new HocketException("cannot make a connection to " + where() + ": " + cause.getMessage(), cause);
    }

    private String where() {
        return target.getAddress().getHostAddress() + " port " + target.getPort();
    }

    private void greetIfConnected(SocketChannel dialled) throws IOException {
        if (!dialled.finishConnect()) return;
        state = State.AWAITING_WELCOME;
        dialled.write(greeting.toBytes()); // A new socket has room.
        transport.setInterest(key, SelectionKey.OP_READ);
    }

    @Override
    public void onReady() {
        SocketChannel current = channel;
        if (current == null) return;
        try {
            if (state == State.DIALLING) greetIfConnected(current);
            else readReplies(current);
        } catch (IOException e) {
            onFailure(e);
        }
        flush();
    }

    private void readReplies(SocketChannel from) throws IOException {
        for (int bytes; (bytes = from.read(replies)) != 0; ) {
            if (bytes < 0) throw new EOFException();
            takeReplies(from);
        }
    }

    private void takeReplies(SocketChannel from) throws IOException {
        replies.flip();
        if (state == State.AWAITING_WELCOME && replies.remaining() >= Greeting.WELCOME_BYTES) onWelcome(from);
        while (state == State.OPEN && replies.remaining() >= Long.BYTES) {
            long reply = replies.getLong();
            if (reply == Reply.LEAVING) link.onLeaving();
            else if (reply == Reply.CLOSED) link.onClosed();
            else onCount((int) reply);
            transport.ring();
        }
        replies.compact();
    }

    /// Aeron would send a packet again for ever. Reports that have piled up during a pause or partition count as one.
    private void onCount(int taken) throws IOException {
        long nowNanos = System.nanoTime();
        if (taken != confirmed || taken == sequence) {
            stalls = 0;
        } else if (stalls == 0 || nowNanos - stallNanos > Reply.REPORT_NANOS / 2) {
            stallNanos = nowNanos;
            if (++stalls == MAX_STALLS) {
                throw new IOException("it is running, but UDP packets no longer reach its port " + peer.udpPort()
                        + " or come back. Check the firewall, and the MTU on the way");
            }
        }
        confirmed = taken;
    }

    private void onWelcome(SocketChannel from) throws IOException {
        if (!Key.read(replies).matches(peer.answer())) throw new ProtocolException("another program answers there");
        mtuBytes = (int) Math.min(replies.getLong(), transport.mtuBytes(from));
        state = State.OPEN;
    }

    /// A host that cannot be reached may be behind a short partition, and an endpoint hangs up on a caller that was
    /// paused before its greeting. Both are tried again.
    private void onFailure(IOException cause) {
        boolean refused = state == State.DIALLING && cause instanceof ConnectException;
        boolean again = state != State.OPEN && !refused && !(cause instanceof ProtocolException) && dials < MAX_DIALS;
        String reason = state != State.OPEN
                ? "it cannot be reached at %s: %s. Check the firewall, %s and %s"
                        .formatted(where(), describe(cause), Network.PORTS.name(), Network.INTERFACE.name())
                : "its connection at %s has ended: %s".formatted(where(), describe(cause));
        hangUp();
        if (again) {
            // An endpoint that has hung up is there, or has just closed, and the first new try finds out which.
            if (state == State.AWAITING_WELCOME && dials == 1) dial();
            else state = State.DIALLING;
            return;
        }
        end();
        if (refused) link.onRefused(reason);
        else link.onBroken(reason);
    }

    static String describe(IOException cause) {
        return cause instanceof EOFException ? "the other end closed it" : String.valueOf(cause.getMessage());
    }

    /// Looks after what only time can move.
    void tick(long nowNanos) {
        if (state == State.DIALLING && nowNanos - dialNanos > REDIAL_NANOS) {
            onReady();
            if (state == State.DIALLING && channel != null) onFailure(new SocketTimeoutException("no answer"));
            if (state == State.DIALLING) dial();
        }
        if (aeron == null && state == State.OPEN && smallFrames == SMALL_FRAMES_BEFORE_AERON) openAeron();
        if (small.size() > 0) flush();
    }

    long claim(int payloadBytes) {
        int bytes = FrameQueue.frameBytes(payloadBytes);
        FrameQueue queue = aeron != null && bytes <= aeron.maxMessageBytes() ? small : large;
        if (queue.size() > MAX_WAITING_BYTES) {
            transport.pollSockets();
            flush();
            if (queue.size() > MAX_WAITING_BYTES) return Link.NO_ROOM;
        }
        if (claimed != queue) claimed = queue;
        return queue.reserve(bytes) + FrameQueue.HEADER_BYTES;
    }

    /// Queues the claimed frame, and returns whether it could wait for others to share its packet.
    boolean append(long first, long second, long third, int payloadBytes) {
        claimed.append(sequence++, payloadBytes, first, second, third);
        if (aeron == null && state == State.OPEN && payloadBytes < mtuBytes) countSmallFrame();
        return claimed.size() + FrameQueue.frameBytes(payloadBytes)
                <= (aeron == null ? mtuBytes : aeron.maxMessageBytes());
    }

    private void countSmallFrame() {
        if (smallFrames < SMALL_FRAMES_BEFORE_AERON && ++smallFrames == SMALL_FRAMES_BEFORE_AERON)
            transport.askForTick();
    }

    private void openAeron() {
        AeronLanes lanes = transport.aeron();
        if (lanes == null) return;
        InetSocketAddress to = new InetSocketAddress(target.getAddress(), peer.udpPort());
        aeron = lanes.openSending(new Datagrams.Route(greeting.packetKey(), to), mtuBytes);
        if (aeron != null) transport.datagrams.listen(greeting.packetKey().reversed(), this);
    }

    void mark(int mark) {
        large.reserve(FrameQueue.HEADER_BYTES);
        large.append(sequence++, mark, 0, 0, 0);
        if (mark != FrameQueue.LEAVING) confirmationAsked = sequence;
        flush();
    }

    /// Returns whether the peer has taken all that was sent, or never will. If that is not known, it asks.
    boolean isDrained() {
        if (state == State.ENDED || confirmed == sequence) return true;
        if (confirmationAsked - confirmed <= 0) mark(FrameQueue.CONFIRM);
        return false;
    }

    /// Sends what there is room for.
    void flush() {
        SocketChannel open = channel;
        if (state == State.ENDED) {
            large.clear();
            small.clear();
        }
        if (state != State.OPEN || open == null) return;
        boolean wasFull = large.size() > MAX_WAITING_BYTES || small.size() > MAX_WAITING_BYTES;
        if (aeron != null && small.size() > 0) aeron.send(small);
        try {
            if (large.size() > 0) large.writeTo(open);
            transport.setInterest(key, SelectionKey.OP_READ | (large.size() > 0 ? SelectionKey.OP_WRITE : 0));
        } catch (IOException e) {
            readLastReplies(open);
            onFailure(e);
        }
        if (wasFull && large.size() <= MAX_WAITING_BYTES && small.size() <= MAX_WAITING_BYTES) transport.ring();
    }

    /// A write can fail before the word that the peer has left in good order is read.
    private void readLastReplies(SocketChannel ended) {
        try {
            readReplies(ended);
        } catch (IOException end) {
            // It follows the last of them.
        }
    }

    @Override
    public boolean onPacket(UnsafeBuffer packet, int bytes) {
        if (aeron == null || !aeron.onPacket(packet, bytes)) return false;
        flush();
        return true;
    }

    private void hangUp() {
        if (channel != null) transport.closeSocket(channel);
        channel = null;
        key = null;
    }

    /// Lets go of the network. From here on frames are thrown away.
    void end() {
        state = State.ENDED;
        hangUp();
        if (aeron == null) return;
        transport.datagrams.forget(greeting.packetKey().reversed());
        aeron.close();
        aeron = null;
    }

    void free() {
        end();
        large.free();
        small.free();
    }
}
