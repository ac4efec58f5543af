package io.hocket.transport.shm;

import io.hocket.HocketException;
import io.hocket.core.inspect.StatusPage;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.SharedBlock;
import io.hocket.core.transport.Doorbell;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A process's back file, and its links to the peers whose files it has attached.
final class ShmTransport implements Transport {
    private final BackFile file;
    private final StagingPool pool;
    private final SharedHeap heap;
    private final long arrivalsAddress;
    private final Map<Long, ShmLink> linksByInboundName = new HashMap<>();

    /// The rings of peers that connected before this end did, by name.
    private final Map<Long, Integer> earlyRings = new HashMap<>();

    private final ArrayDeque<ShmLink> toAccept = new ArrayDeque<>();
    private final ArrayDeque<Integer> freeRings = new ArrayDeque<>();

    /// Guarded by this, so that no thread looks at a ring while it is unmapped.
    private final List<ShmLink> receiving = new ArrayList<>();

    private long arrivalsSeen;
    private int rings;
    private boolean closed;

    ShmTransport(BackFile file) {
        this.file = file;
        this.pool = new StagingPool(file);
        this.heap = new SharedHeap(file);
        this.arrivalsAddress = file.base() + Layout.ARRIVALS_OFFSET;
    }

    @Override
    public byte[] address() {
        return file.address();
    }

    @Override
    public Optional<Link> connect(byte[] address, long lane) {
        Optional<BackFile> attached = BackFile.attach(address);
        if (attached.isEmpty()) return Optional.empty();
        ShmLink link = new ShmLink(this, file, attached.get(), lane);
        ShmLink known = linksByInboundName.putIfAbsent(link.inboundName(), link);
        if (known != null) {
            link.peer().close();
            return Optional.of(known);
        }
        Integer ring = earlyRings.remove(link.inboundName());
        if (ring != null) openInbound(link, ring);
        return Optional.of(link);
    }

    @Override
    public @Nullable Link accept() {
        long arrivals = Native.getLongAcquire(arrivalsAddress);
        if (arrivals != arrivalsSeen) emptyDirectory(arrivals);
        return toAccept.poll();
    }

    private void emptyDirectory(long arrivals) {
        arrivalsSeen = arrivals;
        for (int i = 0; i < file.layout().directoryEntries(); i++) {
            long address = file.base() + Layout.DIRECTORY_OFFSET + (long) i * Long.BYTES;
            long entry = Native.getLongAcquire(address);
            if (entry == 0) continue;
            Native.putLongRelease(address, 0);
            int ring = (int) (entry & Layout.RING_INDEX_MASK);
            ShmLink link = linksByInboundName.get(entry - ring);
            if (link == null) earlyRings.put(entry - ring, ring);
            else openInbound(link, ring);
        }
    }

    private synchronized void openInbound(ShmLink link, int ring) {
        link.openInbound(ring);
        receiving.add(link);
        toAccept.add(link);
    }

    @Override
    public synchronized boolean hasInput() {
        for (int i = 0; i < receiving.size(); i++) {
            if (receiving.get(i).seemsToHaveFrame()) return true;
        }
        return Native.getLongAcquire(arrivalsAddress) != arrivalsSeen || !toAccept.isEmpty();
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

    @Override
    public long statusPage() {
        return file.base() + StatusPage.FILE_OFFSET;
    }

    BackFile file() {
        return file;
    }

    StagingPool pool() {
        return pool;
    }

    int reserveRing() {
        if (!freeRings.isEmpty()) return freeRings.pop();
        Layout layout = file.layout();
        if (rings == Layout.MAX_RINGS) {
            throw new HocketException("this process already sends to " + rings + " processes, which is its limit");
        }
        file.reserve(layout.ringAt(rings), layout.ringBytes(), "a message ring");
        return rings++;
    }

    /// Takes back a ring that reads as zeros.
    void freeRing(int index) {
        freeRings.push(index);
    }

    synchronized void remove(ShmLink link) {
        linksByInboundName.remove(link.inboundName());
        receiving.remove(link);
        toAccept.remove(link);
        link.endInput();
        link.peer().close();
    }

    @Override
    public void close() {
        if (closed) return;
        closed = true;
        heap.close();
        Native.putLongRelease(file.base() + Layout.CLOSED_OFFSET, 1);
        for (ShmLink link : linksByInboundName.values()) {
            link.wake();
            link.peer().close();
        }
        file.close();
    }
}
