package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.core.memory.SharedBlock;
import io.hocket.core.transport.Doorbell;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;

/// A transport with one remote link, which delivers the frames that it is given and throws away what is sent.
final class ScriptedPeer implements Transport, Link {

    private final ArrayDeque<long[]> frames = new ArrayDeque<>();
    private final Doorbell doorbell;
    private final MemorySegment incoming;
    private final MemorySegment outgoing;
    private boolean unaccepted;

    ScriptedPeer(Arena arena) {
        doorbell = new Doorbell(arena.allocate(Doorbell.BYTES, Long.BYTES).address());
        incoming = arena.allocate(MIN_PAYLOAD_LIMIT, Long.BYTES).fill((byte) 1);
        outgoing = arena.allocate(MIN_PAYLOAD_LIMIT, Long.BYTES);
    }

    /// @param script for each frame, three header words, the payload's length, and its two first words
    void play(List<long[]> script) {
        frames.addAll(script);
        unaccepted = true;
    }

    @Override
    public Link accept() {
        if (!unaccepted) return null;
        unaccepted = false;
        return this;
    }

    @Override
    public boolean poll() {
        return !frames.isEmpty();
    }

    @Override
    public long header(int word) {
        return frames.element()[word];
    }

    @Override
    public int payloadBytes() {
        return Math.floorMod(header(3), MIN_PAYLOAD_LIMIT);
    }

    @Override
    public long payloadAddress() {
        MemorySegment.copy(frames.element(), 4, incoming, ValueLayout.JAVA_LONG, 0, 2);
        return incoming.address();
    }

    @Override
    public void release() {
        frames.remove();
    }

    @Override
    public void endInput() {
        frames.clear();
    }

    @Override
    public long claim(int payloadBytes) {
        return outgoing.address();
    }

    @Override
    public void publish(long first, long second, long third, int payloadBytes) {}

    @Override
    public long reach(long location, long bytes) {
        throw new HocketException("the peer shares no memory");
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public int maxPayloadBytes() {
        return MIN_PAYLOAD_LIMIT;
    }

    @Override
    public Doorbell doorbell() {
        return doorbell;
    }

    @Override
    public boolean hasInput() {
        return poll();
    }

    @Override
    public boolean isLeaving() {
        return false;
    }

    @Override
    public boolean isClosed() {
        return false;
    }

    @Override
    public boolean hasDied() {
        return false;
    }

    @Override
    public boolean isDrained() {
        return true;
    }

    @Override
    public byte[] address() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Link> connect(byte[] address, long lane) {
        throw new UnsupportedOperationException();
    }

    @Override
    public SharedBlock allocate(long bytes) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void wake() {}

    @Override
    public void discardOutput() {}

    @Override
    public void announceLeaving() {}

    @Override
    public void close() {}
}
