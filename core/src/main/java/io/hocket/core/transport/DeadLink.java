package io.hocket.core.transport;

import io.hocket.HocketException;
import io.hocket.core.memory.NativeBuffer;

/// Stands for the link to a peer that could not be reached, so that its loss takes the same course as any other.
public final class DeadLink implements Link {
    private final NativeBuffer discarded = new NativeBuffer();

    @Override
    public int maxPayloadBytes() {
        return MIN_PAYLOAD_LIMIT;
    }

    @Override
    public long claim(int payloadBytes) {
        return discarded.ensure(MIN_PAYLOAD_LIMIT);
    }

    @Override
    public void publish(long first, long second, long third, int payloadBytes) {}

    @Override
    public boolean poll() {
        return false;
    }

    @Override
    public long header(int word) {
        throw noFrame();
    }

    @Override
    public int payloadBytes() {
        throw noFrame();
    }

    @Override
    public long payloadAddress() {
        throw noFrame();
    }

    @Override
    public void release() {
        throw noFrame();
    }

    @Override
    public long reach(long location, long bytes) {
        throw new HocketException("a peer's memory cannot be reached");
    }

    @Override
    public void wake() {}

    @Override
    public boolean isLeaving() {
        return false;
    }

    @Override
    public boolean isClosed() {
        return true;
    }

    @Override
    public boolean hasDied() {
        return true;
    }

    @Override
    public boolean isDrained() {
        return true;
    }

    @Override
    public void endInput() {}

    @Override
    public void discardOutput() {}

    @Override
    public void close() {}

    private static IllegalStateException noFrame() {
        return new IllegalStateException("no frame has arrived");
    }
}
