package io.hocket.transport.shm;

import io.hocket.HocketException;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.SharedBlock;
import io.hocket.core.transport.Doorbell;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A process's back file, and its links to the peers whose files it has attached.
final class ShmTransport implements Transport {
    private final BackFile file;
    private final StagingPool pool;
    private final SharedHeap heap;
    private final Map<Long, ShmLink> linksByToken = new HashMap<>();
    private volatile ShmLink[] accepted = {};
    /// The first directory entry that has not been accepted. The directory ends with one that stays zero.
    private long nextEntry;

    private int rings;
    private boolean closed;

    ShmTransport(BackFile file) {
        this.file = file;
        this.pool = new StagingPool(file);
        this.heap = new SharedHeap(file);
        this.nextEntry = file.base() + Layout.DIRECTORY_OFFSET;
    }

    @Override
    public byte[] address() {
        return file.address();
    }

    @Override
    public Optional<Link> connect(byte[] address) {
        Optional<BackFile> attached = BackFile.attach(address);
        if (attached.isEmpty()) return Optional.empty();
        BackFile peer = attached.get();
        ShmLink link = linksByToken.computeIfAbsent(peer.token(), token -> new ShmLink(this, file, peer));
        if (link.peer() != peer) peer.close();
        return Optional.of(link);
    }

    @Override
    public @Nullable Link accept() {
        long entry = Native.getLongAcquire(nextEntry);
        return entry == 0 ? null : accept(entry);
    }

    private @Nullable Link accept(long entry) {
        ShmLink link = linksByToken.get(entry & ~Layout.RING_INDEX_MASK);
        if (link == null) return null; // The peer connected first; this end is about to.
        link.openInbound((int) (entry & Layout.RING_INDEX_MASK));
        nextEntry += Long.BYTES;
        ShmLink[] more = Arrays.copyOf(accepted, accepted.length + 1);
        more[more.length - 1] = link;
        accepted = more;
        return link;
    }

    @Override
    public boolean hasInput() {
        for (ShmLink link : accepted) {
            if (link.seemsToHaveFrame()) return true;
        }
        return Native.getLongAcquire(nextEntry) != 0;
    }

    @Override
    public Doorbell doorbell() {
        return file.doorbell();
    }

    @Override
    public SharedBlock allocate(long bytes) {
        return heap.allocate(bytes);
    }

    @Override
    public void announceLeaving() {
        Native.putLongRelease(file.base() + Layout.LEAVING_OFFSET, 1);
    }

    BackFile file() {
        return file;
    }

    StagingPool pool() {
        return pool;
    }

    int reserveRing() {
        Layout layout = file.layout();
        if (rings == layout.maxRings()) {
            throw new HocketException("this process already sends to " + rings + " processes, which is its limit");
        }
        file.reserve(layout.ringAt(rings), layout.ringBytes(), "a message ring");
        return rings++;
    }

    @Override
    public void close() {
        if (closed) return;
        closed = true;
        heap.close();
        linksByToken.values().forEach(link -> link.peer().close());
        file.close();
    }
}
