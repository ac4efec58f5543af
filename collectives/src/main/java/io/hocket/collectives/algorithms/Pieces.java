package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Shape;
import java.util.List;
import java.util.stream.LongStream;

/// Ways to cut data into pieces, which bound scratch space and let transfers overlap.
final class Pieces {
    /// What a pipeline passes on at a time, and the least that is worth a message of its own.
    static final long SEGMENT_BYTES = 64 * 1024;

    /// About how much a rank takes in during one round, so that it is still in the cache for the next.
    static final long ROUND_BYTES = 1024 * 1024;

    /// The `index`th run of `length` records, in whichever region it is applied to.
    record Piece(long index, long length) {
        /// Returns this piece of a region, which is short or empty where the region ends.
        Region of(Region region) {
            long from = Math.min(index * length, region.count());
            return region.slice(from, Math.min(length, region.count() - from));
        }

        /// Returns scratch space for this piece of a region, in one of a row of slots that hold any piece of it.
        Region slot(long slot, Region region) {
            return Planner.scratch(
                    slot * Math.min(length, region.count()), of(region).count());
        }

        /// Returns 0 and 1 by turns, to fill one slot while the other is being sent.
        long turn() {
            return index % 2;
        }
    }

    private Pieces() {}

    static List<Piece> whole(Shape shape) {
        return List.of(new Piece(0, shape.count()));
    }

    static List<Piece> segments(Shape shape) {
        return cut(shape, shape.count(), SEGMENT_BYTES);
    }

    /// Cuts blocks of up to `longestBlock` records, for rounds in which a rank hears from this many peers.
    static List<Piece> forRounds(Shape shape, long longestBlock, int peers) {
        return cut(shape, longestBlock, Math.max(SEGMENT_BYTES, ROUND_BYTES / peers));
    }

    private static List<Piece> cut(Shape shape, long records, long pieceBytes) {
        long length = Math.max(1, pieceBytes / shape.recordBytes());
        return LongStream.range(0, Math.ceilDiv(records, length))
                .mapToObj(index -> new Piece(index, length))
                .toList();
    }
}
