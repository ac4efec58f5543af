package io.hocket.transport.udp;

import io.hocket.shaded.aeron.logbuffer.FragmentHandler;
import io.hocket.shaded.agrona.concurrent.UnsafeBuffer;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The receiving half of a link: a connection that has greeted this endpoint, and its packets. It puts the frames of
/// the two lanes back in order. It may come before its link does.
final class Inbound implements Watched, Datagrams.Reader {
    private static final int MAX_WAITING_BYTES = 16 * 1024;

    final Greeting greeting;

    private final UdpTransport transport;
    private final SocketChannel channel;
    private final SelectionKey key;
    private final FrameQueue large = new FrameQueue();
    private final FrameQueue small = new FrameQueue();
    private final Datagrams.Route back;
    private final FragmentHandler keep = (frames, offset, bytes, _) -> small.append(frames, offset, bytes);

    /// Few are ever under way, since a report is sent only when this is empty.
    private final ByteBuffer unsentReplies = ByteBuffer.allocate(16 * Long.BYTES);

    private @Nullable NetLink link;
    private AeronLanes.@Nullable Receiving aeron;

    /// A setup packet that waits for the network thread.
    private byte @Nullable [] setup;

    private long reportedNanos = System.nanoTime();

    /// The queue that starts with the next frame, if that has come. Nothing may then move that queue.
    private @Nullable FrameQueue current;

    private int sequence;
    private boolean lastWasLarge = true;
    private boolean discarding;
    private boolean leaving;
    private boolean closed;
    private @Nullable String ending;

    Inbound(UdpTransport transport, SelectionKey key, Greeting greeting) throws IOException {
        this.transport = transport;
        this.key = key;
        this.channel = (SocketChannel) key.channel();
        this.greeting = greeting;
        InetAddress caller = ((InetSocketAddress) channel.getRemoteAddress()).getAddress();
        this.back =
                new Datagrams.Route(greeting.packetKey().reversed(), new InetSocketAddress(caller, greeting.udpPort()));
        ByteBuffer welcome = transport.own.answer().write(ByteBuffer.allocate(Greeting.WELCOME_BYTES));
        channel.write(welcome.putLong(transport.mtuBytes(channel)).flip());
        key.attach(this);
        transport.datagrams.listen(greeting.packetKey(), this);
    }

    void attach(NetLink owner) {
        link = owner;
        report();
    }

    private void report() {
        if (link == null) return;
        if (leaving) link.onLeaving();
        if (closed) link.onClosed();
        else if (ending != null && current == null) link.onBroken(ending);
    }

    boolean hasFrame() {
        return current != null;
    }

    /// Returns whether the next frame is likely to come by TCP, which is otherwise looked at less often.
    boolean expectsLarge() {
        return lastWasLarge || large.size() > 0 || small.size() > 0;
    }

    /// Returns the address of the current frame.
    long frame() {
        return Objects.requireNonNull(current).head();
    }

    void release() {
        take(Objects.requireNonNull(current));
        current = null;
        findNext();
        if (ending != null) report();
    }

    private void take(FrameQueue queue) {
        queue.drop(FrameQueue.frameBytes(queue.lengthAt(0)));
        sequence++;
        lastWasLarge = queue == large;
        if (lastWasLarge && ending == null) transport.setInterest(key, SelectionKey.OP_READ);
    }

    /// Throws away the frames that have come and will come, but still answers marks.
    void discard() {
        discarding = true;
        current = null;
        findNext();
    }

    @Override
    public void onReady() {
        if (ending != null) return;
        try {
            if (large.hasWholeFrame()) {
                // The socket's buffer now holds the sender back. A poller comes here too soon for that to be worth a
                // call.
                if (transport.isNetworkThread()) transport.setInterest(key, 0);
                return;
            }
            for (int bytes = 1; bytes > 0 && !large.hasWholeFrame(); ) {
                bytes = large.readFrom(channel);
                if (bytes < 0) throw new EOFException();
            }
            findNext();
        } catch (IOException e) {
            fail(e);
        }
    }

    @Override
    public boolean onPacket(UnsafeBuffer packet, int bytes) {
        if (AeronLanes.isSetup(packet, bytes)) {
            setup = new byte[bytes];
            packet.getBytes(0, setup);
            transport.askForTick();
            return true;
        }
        if (aeron == null || !aeron.onPacket(packet, bytes)) return false;
        findNext();
        return true;
    }

    /// Looks after what only time, or only the network thread, can move.
    void tick(long nowNanos) {
        if (setup != null && ending == null) answerSetup(setup);
        findNext();
        sendReplies();
        if (aeron == null || nowNanos - reportedNanos < Reply.REPORT_NANOS) return;
        reportedNanos = nowNanos;
        if (current == null && unsentReplies.position() == 0) confirm();
    }

    private void answerSetup(byte[] packet) {
        AeronLanes lanes = transport.aeron();
        if (lanes != null && aeron == null) aeron = lanes.openReceiving(back);
        if (aeron == null) return;
        setup = null;
        if (!aeron.onPacket(new UnsafeBuffer(packet), packet.length)) transport.countStray();
    }

    /// Makes the next frame current if it has come, and acts on the marks before it.
    private void findNext() {
        try {
            while (current == null) {
                if (aeron != null && small.size() < MAX_WAITING_BYTES) aeron.poll(keep);
                FrameQueue next = small.starts(sequence) ? small : large.starts(sequence) ? large : null;
                if (next == null) return;
                int length = next.lengthAt(0);
                if (length >= 0 && !discarding) {
                    current = next;
                    if (link != null) link.onFrame();
                } else {
                    take(next);
                    if (length < 0) onMark(length);
                }
            }
        } catch (ProtocolException e) {
            fail(e);
        }
    }

    private void onMark(int mark) {
        leaving |= mark == FrameQueue.LEAVING;
        closed |= mark == FrameQueue.CLOSED;
        if (mark != FrameQueue.LEAVING) confirm();
        report();
    }

    private void confirm() {
        reply(Integer.toUnsignedLong(sequence));
    }

    void reply(long word) {
        if (ending != null) return;
        unsentReplies.putLong(word);
        sendReplies();
    }

    private void sendReplies() {
        if (unsentReplies.position() == 0) return;
        try {
            channel.write(unsentReplies.flip());
            unsentReplies.compact();
        } catch (IOException callerGone) {
            unsentReplies.clear(); // Reading finds that out, after what the caller has sent.
        }
    }

    private void fail(IOException cause) {
        if (ending != null) return;
        ending = "its connection from %s has ended: %s"
                .formatted(back.to().getAddress().getHostAddress(), Outbound.describe(cause));
        hangUp();
        if (link == null) transport.dropEarly(this);
        else report();
    }

    private void hangUp() {
        transport.closeSocket(channel);
        transport.datagrams.forget(greeting.packetKey());
        if (aeron != null) aeron.close();
        aeron = null;
    }

    void free() {
        if (ending == null) hangUp();
        ending = "it was closed here";
        current = null;
        large.free();
        small.free();
    }
}
