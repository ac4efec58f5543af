package io.hocket.core.engine;

import io.hocket.Comm;
import io.hocket.HocketException;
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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The point-to-point calls on one context.
///
/// Each call first tries to move a small message directly between the span and the link. Only when that cannot be
/// done does it make an operation, which blocking calls reuse.
public final class Messenger {
    private static final int SPARE_OPERATIONS = 16;

    private final Engine engine;
    private final EngineLock lock;
    private final Context context;
    private final Peer[] peers;
    private final long[] channels;
    private final int rank;
    private final int spins;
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
        this.spins = engine.spinsUnderLock();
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
        sendAndWait(memory, to, tag, to == rank ? Mode.BUFFERED : Mode.STANDARD);
    }

    public void sendSynchronous(Span span, int to, int tag) {
        sendAndWait(Memory.readable(span), to, tag, Mode.SYNCHRONOUS);
    }

    public void sendObject(byte[] encoded, int to, int tag) {
        send(Spans.ofArray(encoded, encoded.length, Type.OBJECT), to, tag);
    }

    public Status receive(Span span, int from, int tag) {
        Memory memory = Memory.writable(span);
        Lease lease = lock.lock();
        try {
            Status status = engine.wantsSweep() ? null : receiveDirectly(memory, from, tag, spins);
            if (status != null) return status;
        } finally {
            lock.unlock(lease);
        }
        return receiveAndWait(memory, from, tag);
    }

    /// Returns the bytes of an encoded object.
    public byte[] receiveObject(int from, int tag) {
        checkSource(from, tag);
        if (from == Comm.NO_RANK) throw new HocketException("rank " + rank + ": no object can come from NO_RANK");
        ObjectReceive receive = new ObjectReceive(engine, context, from, tag);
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
        Memory source = Memory.readable(outgoing);
        Memory target = Memory.writable(incoming);
        checkDestination(to, sendTag);
        checkSource(from, receiveTag);
        Send send = null;
        Lease lease = lock.lock();
        try {
            context.checkOpen();
            if (to != Comm.NO_RANK && !sendDirectly(source, to, sendTag)) {
                send = spareSend(source.unconfined(), to, sendTag);
                if (source.overlaps(target)) send.takeSnapshot();
                send.start(Mode.STANDARD);
            }
        } finally {
            lock.unlock(lease);
        }
        if (send == null) return receive(target, from, receiveTag);
        Status status;
        try {
            status = receiveAndWait(target, from, receiveTag);
        } catch (HocketException e) {
            engine.waiting.awaitBlocking(send); // The caller's span is in use until then.
            throw e;
        }
        finish(send);
        return status;
    }

    public Request startSend(Span span, int to, int tag) {
        Memory memory = Memory.readable(span);
        Lease lease = lock.lock();
        try {
            if (sendDirectly(memory, to, tag)) return new Finished(Status.EMPTY);
        } finally {
            lock.unlock(lease);
        }
        return startSend(memory, to, tag, Mode.STANDARD);
    }

    public Request startSendSynchronous(Span span, int to, int tag) {
        return startSend(Memory.readable(span), to, tag, Mode.SYNCHRONOUS);
    }

    public Request startReceive(Span span, int from, int tag) {
        Memory memory = Memory.writable(span);
        Lease lease = lock.lock();
        try {
            Status status = receiveDirectly(memory, from, tag, 0);
            return status != null ? new Finished(status) : post(memory, from, tag);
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
        if (spins == 0) Thread.yield();
        return Optional.empty();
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
        return true;
    }

    /// With nothing queued on either side, the link's next frame is the only candidate.
    private @Nullable Status receiveDirectly(Memory memory, int from, int tag, int patience) {
        if (from < 0 || from >= peers.length || context.closed) return null;
        Peer peer = peers[from];
        if (peer.backlogged || !context.posted.isEmpty() || !context.unexpected.isEmpty()) return null;
        Link link = peer.link;
        long expected = Frames.eager(context.channel, memory.type());
        for (int spin = 0; !link.poll(); spin++) {
            if (spin >= patience) return null;
            Thread.onSpinWait();
        }
        int messageTag = Frames.tag(link.header(1));
        int bytes = link.payloadBytes();
        if (link.header(0) != expected || (messageTag != tag && tag != Comm.ANY_TAG)) return null;
        if (bytes != link.header(2) || bytes > memory.bytes()) return null;
        memory.write(0, link.payloadAddress(), bytes);
        link.release();
        peer.repay(bytes);
        return engine.statuses.of(from, messageTag, bytes, memory.type());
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

    private Status receiveAndWait(Memory memory, int from, int tag) {
        checkSource(from, tag);
        Receive receive;
        Lease lease = lock.lock();
        try {
            context.checkOpen();
            if (from == Comm.NO_RANK) return Status.EMPTY;
            receive = spareReceives.poll();
            if (receive == null) receive = new Receive(engine);
            receive.prepare(context, from, tag, memory.unconfined(), 0, memory.bytes(), memory.type())
                    .start();
        } finally {
            lock.unlock(lease);
        }
        engine.waiting.awaitBlocking(receive);
        Status status = receive.outcome();
        if (receive.isReusable()) recycle(receive, spareReceives);
        return status;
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
        return new HocketException("rank %d: cannot %s rank %d, because the communicator's %d ranks are 0 to %d"
                .formatted(rank, action, other, peers.length, peers.length - 1));
    }

    private HocketException badTag(String action, int tag) {
        return new HocketException(
                "rank %d: cannot %s with tag %d, because tags are 0 or more".formatted(rank, action, tag));
    }
}
