package io.hocket.collectives;

import io.hocket.Blocks;
import io.hocket.HocketException;
import io.hocket.Type;
import io.hocket.collectives.plan.Collective;
import io.hocket.core.memory.Memory;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The checks of a collective's arguments that one rank can make alone. A call that fails them has not begun.
record Arguments(int rank, int size) {
    static String nameOf(Collective collective) {
        return switch (collective) {
            case BARRIER -> "barrier";
            case BROADCAST -> "broadcast";
            case REDUCE -> "reduce";
            case ALL_REDUCE -> "allReduce";
            case GATHER -> "gather";
            case SCATTER -> "scatter";
            case ALL_GATHER -> "allGather";
            case ALL_TO_ALL -> "allToAll";
            case REDUCE_SCATTER -> "reduceScatter";
            case SCAN -> "scan";
            case EXCLUSIVE_SCAN -> "exclusiveScan";
        };
    }

    static boolean hasRoot(Collective collective) {
        return switch (collective) {
            case BROADCAST, REDUCE, GATHER, SCATTER -> true;
            default -> false;
        };
    }

    /// Returns whether this rank is the root.
    boolean isRoot(Collective collective, int root) {
        if (root < 0 || root >= size) throw noSuchRoot(collective, root);
        return root == rank;
    }

    private HocketException noSuchRoot(Collective collective, int root) {
        return error(collective, "has root %d, but the ranks are 0 to %d".formatted(root, size - 1));
    }

    /// Checks two spans of one size, and returns whether they are the same memory.
    boolean checkAlike(Collective collective, Memory in, Memory out) {
        if (in.count() != out.count() || (in.type() != out.type() && in.count() != 0)) {
            throw misfit(collective, "the same count and type in both spans", in, out);
        }
        return in.overlaps(out) && checkInPlace(collective, in, out, 0);
    }

    /// Checks a span against one with a block of its size for each rank, and returns whether it is this rank's.
    boolean checkBlockOf(Collective collective, Memory block, Memory whole) {
        if (whole.count() != size * block.count() || (block.type() != whole.type() && block.count() != 0)) {
            throw misfit(
                    collective,
                    "one span to hold as much as the other for each of the " + size + " ranks",
                    block,
                    whole);
        }
        return block.overlaps(whole) && checkInPlace(collective, block, whole, rank * block.bytes());
    }

    /// Checks a span against one with per-rank blocks, and returns whether it is this rank's block.
    boolean checkBlockOf(Collective collective, Memory block, Memory whole, Blocks blocks) {
        checkTypes(collective, block, whole);
        return block.overlaps(whole)
                && overlapsBlocks(block, whole, blocks)
                && checkInPlace(
                        collective,
                        block,
                        whole,
                        blocks.offset(rank) * whole.type().bytes());
    }

    /// Checks two spans with per-rank blocks, and returns whether they are the same blocks of the same memory.
    boolean checkAlike(Collective collective, Memory in, Blocks inBlocks, Memory out, Blocks outBlocks) {
        checkTypes(collective, in, out);
        if (!in.overlaps(out)) return false;
        if (inBlocks.equals(outBlocks) && (in.isPartOf(out, 0) || out.isPartOf(in, 0))) return true;
        for (int member = 0; member < size; member++) {
            if (inBlocks.count(member) > 0 && overlapsBlocks(block(in, inBlocks, member), out, outBlocks)) {
                throw badOverlap(collective);
            }
        }
        return false;
    }

    private boolean overlapsBlocks(Memory memory, Memory whole, Blocks blocks) {
        for (int member = 0; member < size; member++) {
            if (blocks.count(member) > 0 && block(whole, blocks, member).overlaps(memory)) return true;
        }
        return false;
    }

    private static Memory block(Memory whole, Blocks blocks, int member) {
        return whole.slice(blocks.offset(member), blocks.count(member));
    }

    private void checkTypes(Collective collective, Memory one, Memory other) {
        if (one.type() != other.type() && one.count() != 0 && other.count() != 0) {
            throw misfit(collective, "the same type in both spans", one, other);
        }
    }

    /// Returns the type of a call whose spans have been checked. An empty span has no say.
    static Type typeOf(Memory one, @Nullable Memory other) {
        return one.count() != 0 || other == null ? one.type() : other.type();
    }

    /// Checks that there is a block for each rank within `whole`, and that blocks to be `written` are apart.
    Blocks checkBlocks(Collective collective, @Nullable Blocks blocks, Memory whole, boolean written) {
        if (blocks == null || blocks.size() != size) {
            throw error(collective, "needs a block for each of the %d ranks, but has %s".formatted(size, blocks));
        }
        if (blocks.extent() > whole.count()) {
            throw error(collective, "has blocks that need %d elements, in a %s".formatted(blocks.extent(), whole));
        }
        if (written && !isAscending(blocks)) checkApart(collective, blocks);
        return blocks;
    }

    private boolean isAscending(Blocks blocks) {
        for (int member = 1; member < size; member++) {
            if (blocks.offset(member) < blocks.offset(member - 1) + blocks.count(member - 1)) return false;
        }
        return true;
    }

    private void checkApart(Collective collective, Blocks blocks) {
        Integer[] byOffset = IntStream.range(0, size)
                .filter(member -> blocks.count(member) > 0)
                .boxed()
                .sorted(Comparator.comparingLong(blocks::offset))
                .toArray(Integer[]::new);
        for (int i = 1; i < byOffset.length; i++) {
            int before = byOffset[i - 1];
            if (blocks.offset(before) + blocks.count(before) > blocks.offset(byOffset[i])) {
                throw error(collective, "has blocks for ranks %d and %d that overlap".formatted(before, byOffset[i]));
            }
        }
    }

    void checkWholeRecords(Collective collective, Blocks blocks, int width) {
        for (int member = 0; member < size; member++) {
            if (blocks.count(member) % width != 0 || blocks.offset(member) % width != 0) {
                throw error(collective, "has records of %d elements, which %s would cut".formatted(width, blocks));
            }
        }
    }

    long checkEqualParts(Collective collective, Memory whole) {
        if (whole.count() % size != 0) throw unevenParts(collective, whole);
        return whole.count() / size;
    }

    private HocketException unevenParts(Collective collective, Memory whole) {
        return error(collective, "cannot cut a %s into equal parts for %d ranks".formatted(whole, size));
    }

    private boolean checkInPlace(Collective collective, Memory part, Memory whole, long at) {
        if (!part.isPartOf(whole, at)) throw badOverlap(collective);
        return true;
    }

    private HocketException badOverlap(Collective collective) {
        return error(
                collective,
                "has spans that overlap. To work in place, pass the same memory, or this rank's own block of it");
    }

    private HocketException misfit(Collective collective, String need, Memory one, Memory other) {
        return error(collective, "needs %s, but has a %s and a %s".formatted(need, one, other));
    }

    private HocketException error(Collective collective, String problem) {
        return new HocketException("rank " + rank + ": " + nameOf(collective) + " " + problem);
    }
}
