package io.hocket.core.engine;

import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.RankFailedException;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Status;
import io.hocket.Type;
import io.hocket.core.engine.EngineLock.Lease;
import io.hocket.core.engine.Send.Mode;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import io.hocket.core.transport.Link;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The point-to-point calls on one context.
///
/// Each call first tries to move a small message directly between the span and the link. Only when that cannot be
/// done does it make an operation, which blocking calls reuse.
public final class Messenger {
    private static final int SPARE_OPERATIONS = 16;
    private static final long NOTHING = -1;
    private static final long BYTES_MASK = 0xffffffffL;
    private static final int POSTS_BETWEEN_LOOKS = 8;
    private static final byte[] NO_ROOM = {};

    private final Engine engine;
    private final EngineLock lock;
    private final Context context;
    private final Peer[] peers;
    private final long[] channels;
    private final int rank;

    /// This rank among the destinations, which in an intercommunicator it is not.
    private final int ownRank;

    private final ArrayDeque<Send> spareSends = new ArrayDeque<>();
    private final ArrayDeque<Receive> spareReceives = new ArrayDeque<>();

    /// @param context a context that has been bound
    public Messenger(Engine engine, Context context) {
        this.engine = engine;
        this.lock = engine.lock;
        this.context = context;
        this.peers = context.peers;
        this.channels = context.peerChannels;
        this.rank = context.rank;
        this.ownRank = rank < peers.length && peers[rank].self ? rank : Integer.MIN_VALUE;
    }

    public void send(Span span, int to, int tag) {
        Memory memory = Memory.readable(span);
        Lease lease = lock.lock();
        try {
            if (sendDirectly(memory, to, tag)) {
                if (engine.wantsSweep()) engine.attend();
                return;
            }
        } finally {
            lock.unlock(lease);
        }
        sendAndWait(memory, to, tag, to == ownRank ? Mode.BUFFERED : Mode.STANDARD);
    }

    public void sendSynchronous(Span span, int to, int tag) {
        sendAndWait(Memory.readable(span), to, tag, Mode.SYNCHRONOUS);
    }

    public void sendObject(byte[] encoded, int to, int tag) {
        send(Spans.ofArray(encoded, encoded.length, Type.OBJECT), to, tag);
    }

    /// This is small enough to be inlined into its caller, where the JIT does away with a status that is made anew.
    public Status receive(Span span, int from, int tag) {
        if ((from | tag) < 0) return receiveWithWildcard(Memory.writable(span), from, tag);
        return engine.statuses.of(from, tag, receiveExactly(span, from, tag), span.type());
    }

    /// Returns the message's size. `jvm.options` keeps this from being inlined into [#receive].
    private long receiveExactly(Span span, int from, int tag) {
        Memory memory = Memory.writable(span);
        long received = receiveSoon(memory, from, tag);
        if (received != NOTHING) return received & BYTES_MASK;
        Receive receive = receiveAndWait(memory, from, tag);
        long bytes = receive.bytes();
        recycle(receive);
        return bytes;
    }

    private Status receiveWithWildcard(Memory memory, int from, int tag) {
        long received = receiveSoon(memory, from, tag);
        if (received != NOTHING) return statusOf(received, from, memory);
        if (from == Comm.NO_RANK) return nothingFromNoRank(tag);
        Receive receive = receiveAndWait(memory, from, tag);
        Status status = receive.outcome();
        recycle(receive);
        return status;
    }

    private long receiveSoon(Memory memory, int from, int tag) {
        Lease lease = lock.lock();
        try {
            return engine.wantsSweep() ? NOTHING : receiveDirectly(memory, from, tag, engine.spinsUnderLock());
        } finally {
            lock.unlock(lease);
        }
    }

    private Status statusOf(long received, int from, Memory memory) {
        return engine.statuses.of(from, (int) (received >>> 32), received & BYTES_MASK, memory.type());
    }

    private Status nothingFromNoRank(int tag) {
        checkSource(Comm.NO_RANK, tag);
        context.checkOpen();
        return Status.EMPTY;
    }

    /// Returns the bytes of an encoded object.
    public byte[] receiveObject(int from, int tag) {
        return arrayOf(receiveObject(NO_ROOM, from, tag));
    }

    /// Returns the bytes of an encoded object, which are at the start of `room` if they fit, and else a new array.
    public Memory receiveObject(byte[] room, int from, int tag) {
        checkSource(from, tag);
        if (from == Comm.NO_RANK) throw new HocketException("rank " + rank + ": no object can come from NO_RANK");
        Memory memory = Spans.ofArray(room, room.length, Type.OBJECT);
        long received = receiveSoon(memory, from, tag);
        if (received != NOTHING) return memory.slice(0, received & BYTES_MASK);
        return receiveObject(new ObjectReceive(engine, context, from, tag, memory));
    }

    private static byte[] arrayOf(Memory encoded) {
        return (byte[]) Objects.requireNonNull(encoded.array());
    }

    /// Sends bytes on a context that has been given up, without waiting for their receive, unless the rank is gone.
    public void sendLastWord(byte[] bytes, int to, int tag) {
        try {
            sendAndWait(Spans.ofArray(bytes, bytes.length, Type.OBJECT), to, tag, Mode.BUFFERED);
        } catch (RankFailedException gone) {
            // A receive from it will tell.
        }
    }

    /// Receives what [#sendLastWord] sent.
    public byte[] receiveLastWord(int from, int tag) {
        ObjectReceive receive = new ObjectReceive(engine, context, from, tag, Spans.ofArray(NO_ROOM, 0, Type.OBJECT));
        receive.isLastWord = true;
        return arrayOf(receiveObject(receive));
    }

    private Memory receiveObject(ObjectReceive receive) {
        Lease lease = lock.lock();
        try {
            context.checkOpen();
            receive.start();
        } finally {
            lock.unlock(lease);
        }
        engine.waiting.awaitBlocking(receive);
        receive.outcome();
        return receive.encoded();
    }

    public Status sendReceive(Span outgoing, int to, int sendTag, Span incoming, int from, int receiveTag) {
        Send send = beginExchange(outgoing, to, sendTag, incoming, from, receiveTag);
        Status status;
        try {
            status = receive(incoming, from, receiveTag);
        } catch (HocketException failure) {
            boolean sent = to != Comm.NO_RANK;
            try {
                if (send != null) finish(send); // The caller's span is in use until then.
            } catch (HocketException also) {
                failure.addSuppressed(also);
                sent = false;
            }
            throw sent ? halfDone(failure, "was sent, but none was received") : failure;
        }
        try {
            if (send != null) finish(send);
            return status;
        } catch (HocketException failure) {
            throw halfDone(failure, "was not sent, but one was received: " + status);
        }
    }

    /// An interrupted call says that it moved no data, which is untrue of an exchange.
    private HocketException halfDone(HocketException failure, String state) {
        if (!(failure.getCause() instanceof InterruptedException)) return failure;
        return new HocketException(
                "rank " + rank + ": the thread was interrupted in sendReceive; its message " + state,
                failure.getCause());
    }

    /// Checks both halves of an exchange and starts its send, which is returned unless it has finished.
    private @Nullable Send beginExchange(Span outgoing, int to, int sendTag, Span incoming, int from, int receiveTag) {
        Memory source = Memory.readable(outgoing);
        Memory target = Memory.writable(incoming);
        checkDestination(to, sendTag);
        checkSource(from, receiveTag);
        boolean inPlace = source.overlaps(target);
        if (inPlace && !source.isPartOf(target, 0) && !target.isPartOf(source, 0)) {
            throw new HocketException(
                    "rank " + rank + ": the spans of sendReceive overlap. They must be apart, or the same memory");
        }
        Lease lease = lock.lock();
        try {
            context.checkOpen();
            if (to == Comm.NO_RANK || sendDirectly(source, to, sendTag)) return null;
            Send send = spareSend(source.unconfined(), to, sendTag);
            if (inPlace) send.takeSnapshot();
            send.start(Mode.STANDARD);
            engine.detach(send); // The wait for the receive must serve the send's peer too.
            return send;
        } finally {
            lock.unlock(lease);
        }
    }

    public Request startSend(Span span, int to, int tag) {
        Memory memory = Memory.readable(span);
        return trySend(memory, to, tag) ? new Finished(Status.EMPTY) : startSend(memory, to, tag, Mode.STANDARD);
    }

    /// Like [#startSend], for a caller that has requests of its own. Returns null if the send has finished.
    public @Nullable Request startSendUnlessDone(Span span, int to, int tag) {
        Memory memory = Memory.readable(span);
        return trySend(memory, to, tag) ? null : startSend(memory, to, tag, Mode.STANDARD);
    }

    private boolean trySend(Memory memory, int to, int tag) {
        Lease lease = lock.lock();
        try {
            return sendDirectly(memory, to, tag);
        } finally {
            lock.unlock(lease);
        }
    }

    public Request startSendSynchronous(Span span, int to, int tag) {
        return startSend(Memory.readable(span), to, tag, Mode.SYNCHRONOUS);
    }

    public Request startReceive(Span span, int from, int tag) {
        Memory memory = Memory.writable(span);
        Lease lease = lock.lock();
        try {
            catchUp(from);
            long received = receiveDirectly(memory, from, tag, 0);
            return received != NOTHING ? new Finished(statusOf(received, from, memory)) : post(memory, from, tag);
        } finally {
            lock.unlock(lease);
        }
    }

    public Status probe(int from, int tag) {
        Probe probe;
        Lease lease = lock.lock();
        try {
            Status status = peek(from, tag);
            if (status != null) return status;
            probe = new Probe(engine, context, from, tag);
            context.probes.add(probe);
        } finally {
            lock.unlock(lease);
        }
        engine.waiting.awaitBlocking(probe);
        return probe.outcome();
    }

    public Optional<Status> tryProbe(int from, int tag) {
        Lease lease = lock.lock();
        try {
            Status status = peek(from, tag);
            while (status == null && engine.attend()) status = peek(from, tag);
            if (status != null) return Optional.of(status);
        } finally {
            lock.unlock(lease);
        }
        engine.waiting.pauseBetweenTests();
        return Optional.empty();
    }

    /// A receive that finds its message waiting is much cheaper than a posted one, so a long run of posts stops now and
    /// then to serve those that are queued. Looking every time would fight the sender for the line it is writing.
    private void catchUp(int from) {
        int queued = context.posted.size();
        if (queued == 0 || queued % POSTS_BETWEEN_LOOKS != 0 || from < 0 || from >= peers.length) return;
        if (!context.closed) peers[from].poll();
    }

    private boolean sendDirectly(Memory memory, int to, int tag) {
        if (to < 0 || to >= peers.length || tag < 0 || context.closed) return false;
        Peer peer = peers[to];
        long bytes = memory.bytes();
        long credit = peer.credit - Peer.cost(bytes);
        if (bytes > peer.directLimitBytes || credit < 0 || peer.backlogged) return false;
        Link link = peer.link;
        long address = link.claim((int) bytes);
        if (address == Link.NO_ROOM) return false;
        memory.read(0, address, bytes);
        link.publish(Frames.eager(channels[to], memory.type()), Frames.envelope(rank, tag), bytes, (int) bytes);
        peer.credit = credit;
        peer.countSent(bytes);
        return true;
    }

    /// With nothing queued on either side, the link's next frame is the only candidate. Returns its tag in the high
    /// half and its size in the low half, or [#NOTHING].
    private long receiveDirectly(Memory memory, int from, int tag, int patience) {
        if (from < 0 || from >= peers.length || context.closed) return NOTHING;
        Peer peer = peers[from];
        if (peer.backlogged || !context.posted.isEmpty() || !context.unexpected.isEmpty()) return NOTHING;
        Link link = peer.link;
        long expected = Frames.eager(context.channel, memory.type());
        for (int spin = 0; !link.poll(); spin++) {
            if (spin >= patience) return NOTHING;
            Thread.onSpinWait();
        }
        int messageTag = Frames.tag(link.header(1));
        int bytes = link.payloadBytes();
        if (link.header(0) != expected || (messageTag != tag && tag != Comm.ANY_TAG)) return NOTHING;
        if (bytes != link.header(2) || bytes > memory.bytes()) return NOTHING;
        memory.write(0, link.payloadAddress(), bytes);
        link.release();
        peer.repay(bytes);
        peer.countReceived(bytes);
        return (long) messageTag << 32 | bytes;
    }

    private void sendAndWait(Memory memory, int to, int tag, Mode mode) {
        checkDestination(to, tag);
        Send send;
        Lease lease = lock.lock();
        try {
            context.checkOpen();
            if (to == Comm.NO_RANK) return;
            send = spareSend(memory.unconfined(), to, tag);
            send.start(mode);
        } finally {
            lock.unlock(lease);
        }
        finish(send);
    }

    private Send spareSend(Memory memory, int to, int tag) {
        Send send = spareSends.poll();
        return prepare(send != null ? send : new Send(engine), memory, to, tag);
    }

    private Send prepare(Send send, Memory memory, int to, int tag) {
        return send.prepare(context, to, tag, memory, 0, memory.bytes(), memory.type(), 1);
    }

    private void finish(Send send) {
        engine.waiting.awaitBlocking(send);
        send.outcome();
        recycle(send, spareSends);
    }

    /// Returns the receive, which has succeeded.
    private Receive receiveAndWait(Memory memory, int from, int tag) {
        checkSource(from, tag);
        Receive receive;
        Lease lease = lock.lock();
        try {
            context.checkOpen();
            receive = spareReceives.poll();
            if (receive == null) receive = new Receive(engine);
            receive.prepare(context, from, tag, memory.unconfined(), 0, memory.bytes(), memory.type())
                    .start();
        } finally {
            lock.unlock(lease);
        }
        engine.waiting.awaitBlocking(receive);
        receive.rethrowFailure();
        return receive;
    }

    private void recycle(Receive receive) {
        if (receive.isReusable()) recycle(receive, spareReceives);
    }

    private <T extends Operation> void recycle(T operation, ArrayDeque<T> spares) {
        Lease lease = lock.lock();
        try {
            if (spares.size() < SPARE_OPERATIONS) spares.push(operation);
            if (engine.wantsAttention() && !context.closed) engine.attend();
        } finally {
            lock.unlock(lease);
        }
    }

    private Request startSend(Memory memory, int to, int tag, Mode mode) {
        checkDestination(to, tag);
        Lease lease = lock.lock();
        try {
            context.checkOpen();
            if (to == Comm.NO_RANK) return new Finished(Status.EMPTY);
            Send send = prepare(new Send(engine), memory, to, tag);
            send.start(mode);
            // The rest may be sent by another thread, which cannot read confined memory.
            if (!send.isDone() && memory.isConfined()) send.takeSnapshot();
            return engine.detach(send);
        } finally {
            lock.unlock(lease);
        }
    }

    private Request post(Memory memory, int from, int tag) {
        checkSource(from, tag);
        context.checkOpen();
        if (from == Comm.NO_RANK) return new Finished(Status.EMPTY);
        Receive receive = memory.isConfined() ? new ConfinedReceive(engine, memory) : new Receive(engine);
        receive.prepare(context, from, tag, memory, 0, memory.bytes(), memory.type())
                .start();
        return engine.detach(receive);
    }

    private @Nullable Status peek(int from, int tag) {
        checkSource(from, tag);
        context.checkOpen();
        if (from == Comm.NO_RANK) return Status.EMPTY;
        Message message = context.unexpected.find(from, tag);
        return message == null ? null : engine.statuses.of(message.source, message.tag, message.bytes, message.type);
    }

    private void checkDestination(int to, int tag) {
        if ((to < 0 && to != Comm.NO_RANK) || to >= peers.length) throw noSuchRank("send to", to);
        if (tag < 0) throw badTag("send", tag);
    }

    private void checkSource(int from, int tag) {
        if (from < Comm.NO_RANK || from >= peers.length) throw noSuchRank("receive from", from);
        if (tag < Comm.ANY_TAG) throw badTag("receive", tag);
    }

    private HocketException noSuchRank(String action, int other) {
        String whom = other == Comm.ANY_SOURCE ? "rank -1 (ANY_SOURCE)" : "rank " + other;
        return new HocketException("rank %d: cannot %s %s, because the ranks are 0 to %d, %d in all"
                .formatted(rank, action, whom, peers.length - 1, peers.length));
    }

    private HocketException badTag(String action, int tag) {
        return new HocketException(
                "rank %d: cannot %s with tag %d, because tags are 0 or more".formatted(rank, action, tag));
    }
}
