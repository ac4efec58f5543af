package io.hocket.collectives.algorithms;

import io.hocket.Blocks;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Region.Buffer;
import io.hocket.collectives.plan.Shape;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Where a call's data lies on one rank.
///
/// Input that is the same memory as output goes by its name in `OUT`. So equal regions are the same memory, and
/// regions of different buffers never overlap.
record Layout(Shape shape) {
    /// Returns this rank's input, where that is a single run of records.
    Region in() {
        if (!shape.inPlace() || !hasOut()) return new Region(Buffer.IN, 0, shape.count());
        return switch (shape.collective()) {
            case GATHER, ALL_GATHER -> outBlock(shape.rank());
            default -> out();
        };
    }

    /// Returns this rank's output, where that is a single run of records.
    Region out() {
        return new Region(Buffer.OUT, 0, shape.count());
    }

    boolean hasOut() {
        boolean onlyAtRoot = shape.collective() == Collective.REDUCE || shape.collective() == Collective.GATHER;
        return !onlyAtRoot || shape.rank() == shape.root();
    }

    /// Returns the part of the input that `owner` gets or folds.
    Region inBlock(int owner) {
        return switch (shape.collective()) {
            case ALL_TO_ALL -> shape.inPlace() ? outBlock(owner) : block(Buffer.IN, shape.inBlocks(), owner);
            case SCATTER, REDUCE_SCATTER ->
                shape.inPlace() && owner == shape.rank() ? out() : block(Buffer.IN, shape.inBlocks(), owner);
            default -> share(in(), owner);
        };
    }

    /// Returns the part of the output that comes from `owner`.
    Region outBlock(int owner) {
        return switch (shape.collective()) {
            case GATHER, ALL_GATHER, ALL_TO_ALL -> block(Buffer.OUT, shape.outBlocks(), owner);
            default -> share(out(), owner);
        };
    }

    long longestInBlock() {
        return longest(this::inBlock);
    }

    long longest(IntFunction<Region> blocks) {
        long longest = 0;
        for (int owner = 0; owner < shape.size(); owner++) {
            longest = Math.max(longest, blocks.apply(owner).count());
        }
        return longest;
    }

    /// Returns the blocks of ranks `first` up to `end`, in a call with equal counts.
    Region blocks(Buffer buffer, int first, int end) {
        return new Region(buffer, first * shape.count(), (end - first) * shape.count());
    }

    private Region block(Buffer buffer, @Nullable Blocks blocks, int owner) {
        if (blocks == null) return blocks(buffer, owner, owner + 1);
        return new Region(buffer, blocks.offset(owner), blocks.count(owner));
    }

    /// Deals the records of an element-wise call to the ranks, as evenly as they go.
    private Region share(Region whole, int owner) {
        long least = whole.count() / shape.size();
        long leftOver = whole.count() % shape.size();
        return whole.slice(owner * least + Math.min(owner, leftOver), least + (owner < leftOver ? 1 : 0));
    }
}
