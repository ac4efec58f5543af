package io.hocket.runtime;

import io.hocket.collectives.Board;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.SharedBlock;
import io.hocket.core.transport.Transport;
import java.util.ArrayList;
import java.util.List;

/// The collective areas of the communicators in which this process is rank 0.
final class Areas {
    /// Clearing an area is much quicker than freeing one and reserving another.
    private static final int MAX_SPARES = 4;

    private static final long MAX_SPARE_BYTES = 256 * 1024;

    record Area(SharedBlock block, long bytes) {}

    /// An area whose communicator this rank has closed, though others may not have.
    private record Retired(Area area, Board board) {}

    private final Transport transport;
    private final List<Retired> retired = new ArrayList<>();
    private final List<Area> spares = new ArrayList<>();
    private boolean closed;

    Areas(Transport transport) {
        this.transport = transport;
    }

    synchronized Area allocate(int ranks) {
        freeDeserted();
        long bytes = Board.bytesFor(ranks);
        for (int i = 0; i < spares.size(); i++) {
            if (spares.get(i).bytes != bytes) continue;
            Area spare = spares.remove(i);
            Native.clear(spare.block.address(), bytes);
            return spare;
        }
        return new Area(transport.allocate(bytes), bytes);
    }

    /// Frees an area once every rank has said there that it has closed.
    synchronized void retire(Area area, Board board) {
        retired.add(new Retired(area, board));
        freeDeserted();
    }

    /// Frees an area that no rank will touch again.
    synchronized void free(Area area) {
        if (closed) return;
        if (area.bytes > MAX_SPARE_BYTES) {
            area.block.release();
            return;
        }
        spares.add(area);
        if (spares.size() > MAX_SPARES) spares.removeFirst().block.release();
    }

    private void freeDeserted() {
        if (closed) return;
        retired.removeIf(old -> {
            boolean deserted = old.board.isDeserted();
            if (deserted) free(old.area);
            return deserted;
        });
    }

    /// Stops looking at the areas, which are about to be unmapped.
    synchronized void close() {
        closed = true;
        spares.clear();
    }
}
