package io.hocket.collectives;

import io.hocket.Blocks;
import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A communicator's recent plans, so that a repeated call neither plans nor allocates.
final class Plans {
    private static final int MIN_ENTRIES = 32;

    private record Entry(Shape shape, Plan plan) {}

    private final List<Entry> mostRecentFirst = new ArrayList<>();
    private final int rank;
    private final int size;
    private final Venue venue;

    Plans(Venue venue) {
        this.rank = venue.context.rank();
        this.size = venue.context.size();
        this.venue = venue;
    }

    Plan planFor(Call call) {
        for (int i = 0; i < mostRecentFirst.size(); i++) {
            Entry entry = mostRecentFirst.get(i);
            if (!describes(entry.shape, call)) continue;
            if (i > 0) mostRecentFirst.addFirst(mostRecentFirst.remove(i));
            return entry.plan;
        }
        Shape shape = shapeOf(call, rank, size);
        Plan plan = venue.plan(shape);
        if (mostRecentFirst.size() == MIN_ENTRIES + size) mostRecentFirst.removeLast(); // Room for every root.
        mostRecentFirst.addFirst(new Entry(shape, plan));
        return plan;
    }

    static Shape shapeOf(Call call, int rank, int size) {
        return new Shape(
                call.collective,
                rank,
                size,
                call.root,
                call.count / call.width(),
                call.recordBytes(),
                call.uneven,
                inRecords(call.inBlocks, call.width()),
                inRecords(call.outBlocks, call.width()),
                call.inPlace,
                call.isCommutative());
    }

    private static boolean describes(Shape shape, Call call) {
        return shape.collective() == call.collective
                && shape.root() == call.root
                && shape.recordBytes() == call.recordBytes()
                && shape.count() * call.width() == call.count
                && shape.uneven() == call.uneven
                && shape.inPlace() == call.inPlace
                && shape.commutative() == call.isCommutative()
                && Objects.equals(shape.inBlocks(), inRecords(call.inBlocks, call.width()))
                && Objects.equals(shape.outBlocks(), inRecords(call.outBlocks, call.width()));
    }

    private static @Nullable Blocks inRecords(@Nullable Blocks blocks, int width) {
        if (blocks == null || width == 1) return blocks;
        long[] counts = new long[blocks.size()];
        long[] offsets = new long[blocks.size()];
        for (int member = 0; member < counts.length; member++) {
            counts[member] = blocks.count(member) / width;
            offsets[member] = blocks.offset(member) / width;
        }
        return Blocks.at(counts, offsets);
    }
}
