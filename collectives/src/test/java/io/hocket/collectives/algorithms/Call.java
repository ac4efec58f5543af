package io.hocket.collectives.algorithms;

import static io.hocket.collectives.plan.Collective.ALL_GATHER;
import static io.hocket.collectives.plan.Collective.ALL_TO_ALL;
import static io.hocket.collectives.plan.Collective.BARRIER;
import static io.hocket.collectives.plan.Collective.BROADCAST;
import static io.hocket.collectives.plan.Collective.GATHER;
import static io.hocket.collectives.plan.Collective.REDUCE;
import static io.hocket.collectives.plan.Collective.REDUCE_SCATTER;
import static io.hocket.collectives.plan.Collective.SCATTER;

import io.hocket.Blocks;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/// What all ranks of a simulated call agree on.
///
/// @param count the count of the data or of a block; with per-rank counts, the most that a block has
/// @param countSeed picks the per-rank counts
/// @param symmetric whether two ranks of an all-to-all send each other equal counts, as working in place needs
record Call(
        Collective collective,
        int size,
        int root,
        int count,
        int recordBytes,
        boolean uneven,
        boolean commutative,
        long countSeed,
        boolean symmetric) {

    /// Large records make many pieces out of few records.
    private static final int[] RECORD_BYTES = {8, 8, 20_000, 300_000, 2_000_000};

    private static final int MANY_RANKS = 100;

    static Call random(Collective collective, int size, SplittableRandom random) {
        boolean rooted = List.of(BROADCAST, REDUCE, GATHER, SCATTER).contains(collective);
        boolean blocks = hasInBlocks(collective) || hasOutBlocks(collective);
        int count;
        if (collective == BARRIER) count = 0;
        else if (size > MANY_RANKS) count = blocks ? 1 : random.nextInt(size / 2, size + size / 4);
        else count = random.nextInt(blocks ? 10 : random.nextBoolean() ? size + 1 : 8 * size + 20);
        return new Call(
                collective,
                size,
                rooted ? random.nextInt(size) : 0,
                count,
                RECORD_BYTES[size > MANY_RANKS ? 0 : random.nextInt(RECORD_BYTES.length)],
                blocks && random.nextBoolean(),
                random.nextBoolean(),
                random.nextLong(),
                random.nextBoolean());
    }

    private static boolean hasInBlocks(Collective collective) {
        return collective == SCATTER || collective == REDUCE_SCATTER || collective == ALL_TO_ALL;
    }

    private static boolean hasOutBlocks(Collective collective) {
        return collective == GATHER || collective == ALL_GATHER || collective == ALL_TO_ALL;
    }

    boolean hasInBlocks() {
        return hasInBlocks(collective);
    }

    boolean hasOutBlocks() {
        return hasOutBlocks(collective);
    }

    boolean hasIn(int rank) {
        return collective != BARRIER && collective != BROADCAST && (collective != SCATTER || rank == root);
    }

    boolean hasOut(int rank) {
        return collective != BARRIER && ((collective != REDUCE && collective != GATHER) || rank == root);
    }

    /// Returns the count of the block that goes from one rank to another.
    long count(int from, int to) {
        if (!uneven) return count;
        long block;
        if (collective != ALL_TO_ALL) block = hasInBlocks() ? to : from;
        else if (symmetric) block = (long) Math.min(from, to) * size + Math.max(from, to);
        else block = (long) from * size + to;
        return Math.floorMod(Value.of(countSeed + block).tree(), count + 1);
    }

    /// Makes the choices that each rank is free to make by itself.
    Shape shape(int rank, boolean wantsInPlace, SplittableRandom random) {
        boolean inPlace =
                wantsInPlace && hasIn(rank) && hasOut(rank) && (collective != ALL_TO_ALL || !uneven || symmetric);
        Blocks in = uneven && hasInBlocks() && hasIn(rank) ? scattered(to -> count(rank, to), random) : null;
        Blocks out = uneven && hasOutBlocks() && hasOut(rank) ? scattered(from -> count(from, rank), random) : null;
        if (inPlace && collective == ALL_TO_ALL) out = in;
        long own = uneven && collective == ALL_TO_ALL ? 0 : count(rank, rank);
        return new Shape(collective, rank, size, root, own, recordBytes, uneven, in, out, inPlace, commutative);
    }

    /// Lays blocks out in any order, with gaps.
    private Blocks scattered(IntToLongFunction countOf, SplittableRandom random) {
        long[] counts = IntStream.range(0, size).mapToLong(countOf).toArray();
        List<Integer> order = new ArrayList<>(IntStream.range(0, size).boxed().toList());
        Collections.shuffle(order, random);
        long[] offsets = new long[size];
        long next = 0;
        for (int owner : order) {
            offsets[owner] = next + random.nextInt(2);
            next = offsets[owner] + counts[owner];
        }
        return Blocks.at(counts, offsets);
    }
}
