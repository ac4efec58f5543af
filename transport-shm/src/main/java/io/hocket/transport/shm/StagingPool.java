package io.hocket.transport.shm;

import io.hocket.HocketException;
import java.util.ArrayList;
import java.util.List;

/// The blocks in which a process stages its outgoing payloads, shared among all its links. A block is reserved when
/// it is first needed.
final class StagingPool {
    static final int NONE = -1;

    /// More in flight to one peer would only push the blocks out of the cache.
    private static final int MAX_BYTES_PER_LINK = 512 * 1024;

    private static final String PURPOSE = "message buffers";

    private final BackFile file;
    private final Layout layout;
    private final List<Staging> users = new ArrayList<>();
    private final int[] returned;
    private int oldestReturned;
    private int returnedCount;
    private int neverUsed;
    private int capacity;

    StagingPool(BackFile file) {
        this.file = file;
        this.layout = file.layout();
        this.capacity = layout.blocks();
        this.returned = new int[capacity];
    }

    int blockBytes() {
        return layout.blockBytes();
    }

    int maxBlocksPerLink() {
        return MAX_BYTES_PER_LINK / layout.blockBytes();
    }

    long offsetOf(int block) {
        return layout.stagingAt() + (long) block * layout.blockBytes();
    }

    /// Adds a link. One block is enough for all of them to make progress, so that one is reserved now.
    void register(Staging user) {
        if (neverUsed == 0) file.reserve(offsetOf(0), layout.blockBytes(), PURPOSE);
        users.add(user);
    }

    void unregister(Staging user) {
        users.remove(user);
    }

    /// Returns a block for a link that has `held` already, or [#NONE]. A link never holds more than are left, so a
    /// peer that has stopped reading cannot starve the others.
    int take(int held) {
        if (held >= maxBlocksPerLink()) return NONE;
        if (held >= available() || returnedCount == 0) {
            for (int i = 0; i < users.size(); i++) users.get(i).reclaim();
            if (held >= available()) return NONE;
        }
        if (neverUsed == capacity) return takeReturned();
        try {
            return reserveBlock();
        } catch (HocketException full) {
            capacity = neverUsed; // The pool makes do with what it has.
            return returnedCount > 0 ? takeReturned() : NONE;
        }
    }

    /// The block that has been free the longest has left its last reader's cache, and is the quickest to overwrite.
    private int takeReturned() {
        int block = returned[oldestReturned];
        oldestReturned = (oldestReturned + 1) % returned.length;
        returnedCount--;
        return block;
    }

    private int reserveBlock() {
        file.reserve(offsetOf(neverUsed), layout.blockBytes(), PURPOSE);
        return neverUsed++;
    }

    void give(int block) {
        returned[(oldestReturned + returnedCount++) % returned.length] = block;
    }

    private int available() {
        return returnedCount + capacity - neverUsed;
    }
}
