package io.hocket.transport.shm;

import io.hocket.core.memory.Native;

/// The staging blocks that one link holds, oldest first. Payloads are carved from the newest, and a block goes back
/// to the pool once the peer has released the last frame in it.
final class Staging {
    static final long FULL = -1;

    private final StagingPool pool;
    private final long headAddress;
    private final int[] blocks;
    private final long[] lastFrames;
    private int oldest;
    private int held;
    private int newest;
    private long next;
    private long end;
    private boolean discarding;

    Staging(StagingPool pool, long headAddress) {
        this.pool = pool;
        this.headAddress = headAddress;
        this.blocks = new int[pool.maxBlocksPerLink()];
        this.lastFrames = new long[blocks.length];
        pool.register(this);
    }

    /// Returns the file offset of room for the payload of frame number `frame`, or [#FULL].
    long carve(int bytes, long frame) {
        if (bytes > end - next && !takeBlock()) return FULL;
        long offset = next;
        next += Native.alignUp(bytes, Ring.SLOT_BYTES);
        lastFrames[newest] = frame;
        return offset;
    }

    private boolean takeBlock() {
        reclaim();
        int block = pool.take(held);
        if (block == StagingPool.NONE) return false;
        newest = (oldest + held++) % blocks.length;
        blocks[newest] = block;
        next = pool.offsetOf(block);
        end = next + pool.blockBytes();
        return true;
    }

    void reclaim() {
        if (held == 0) return;
        long released = discarding ? Long.MAX_VALUE : Native.getLongAcquire(headAddress);
        for (; held > 0 && lastFrames[oldest] < released; held--) {
            pool.give(blocks[oldest]);
            oldest = (oldest + 1) % blocks.length;
        }
        if (held == 0) end = next;
    }

    /// From now on every frame counts as released.
    void discard() {
        discarding = true;
    }

    void close() {
        discard();
        reclaim();
        pool.unregister(this);
    }
}
