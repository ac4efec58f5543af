package io.hocket.core.memory;

import java.util.concurrent.atomic.AtomicInteger;

/// Memory of this process that its peers on the host can reach. It is freed when its owner and every transfer that
/// told a peer about it have let go, so a peer never reaches memory that has gone to another use.
public final class SharedBlock {
    private final long location;
    private final long address;
    private final Runnable free;
    private final AtomicInteger holders = new AtomicInteger(1);

    /// @param location what peers know the block's first byte by
    public SharedBlock(long location, long address, Runnable free) {
        this.location = location;
        this.address = address;
        this.free = free;
    }

    public long location() {
        return location;
    }

    public long address() {
        return address;
    }

    long locationOf(long innerAddress) {
        return location + (innerAddress - address);
    }

    /// Adds a holder, unless the block has been freed.
    public boolean retain() {
        return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0;
    }

    public void release() {
        if (holders.decrementAndGet() == 0) free.run();
    }
}
