package io.hocket.transport.shm;

import io.hocket.HocketException;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.SharedBlock;
import io.hocket.core.os.Linux;
import java.util.Map;
import java.util.TreeMap;

/// Hands out whole pages of a back file's heap, first fit. Freed pages go back to the system, and so read as zeros.
final class SharedHeap {
    private static final long MAX_BYTES = 1L << 42;

    private final BackFile file;
    private final TreeMap<Long, Long> freeBytesByLocation = new TreeMap<>(Map.of(0L, MAX_BYTES));
    private boolean closed;

    SharedHeap(BackFile file) {
        this.file = file;
    }

    synchronized SharedBlock allocate(long wantedBytes) {
        if (closed) throw new HocketException("cannot allocate shared memory after leaving the job");
        long bytes = Native.alignUp(Math.clamp(wantedBytes, 1, MAX_BYTES + 1), Linux.PAGE_BYTES);
        Map.Entry<Long, Long> gap = freeBytesByLocation.entrySet().stream()
                .filter(entry -> entry.getValue() >= bytes)
                .findFirst()
                .orElseThrow(() -> new HocketException("cannot allocate %d shared bytes; a rank's limit is %d in all"
                        .formatted(wantedBytes, MAX_BYTES)));
        long location = gap.getKey();
        long spare = gap.getValue() - bytes;
        file.reserve(file.layout().heapAt() + location, bytes, "shared memory");
        long address = file.heapAddress(location, bytes);
        freeBytesByLocation.remove(location);
        if (spare > 0) freeBytesByLocation.put(location + bytes, spare);
        return new SharedBlock(location, address, () -> free(location, bytes));
    }

    private synchronized void free(long location, long bytes) {
        if (closed) return;
        file.unreserve(file.layout().heapAt() + location, bytes);
        Long following = freeBytesByLocation.remove(location + bytes);
        long merged = bytes + (following == null ? 0 : following);
        Map.Entry<Long, Long> before = freeBytesByLocation.lowerEntry(location);
        if (before != null && before.getKey() + before.getValue() == location) {
            freeBytesByLocation.put(before.getKey(), before.getValue() + merged);
        } else {
            freeBytesByLocation.put(location, merged);
        }
    }

    synchronized void close() {
        closed = true;
    }
}
