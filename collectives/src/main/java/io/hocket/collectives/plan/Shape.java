package io.hocket.collectives.plan;

import io.hocket.Blocks;
import org.jspecify.annotations.Nullable;

/// All that one rank's steps depend on. Counts and offsets are in records: elements, or as many of them as the
/// operation combines at once. The ranks are known to agree before any step runs.
///
/// @param root the root, or 0 if there is none
/// @param count this rank's whole data; or, where a span has a block for each rank, one block (with per-rank counts,
///     this rank's own, and 0 for all-to-all)
/// @param uneven whether the call has per-rank counts, even if this rank was not given them
/// @param inBlocks the per-rank blocks of `IN`, on a rank that was given them
/// @param outBlocks the per-rank blocks of `OUT`, likewise
/// @param inPlace whether, on this rank, `IN` is the same memory as `OUT`, or the smaller is this rank's block of the
///     larger. Other ranks may differ. A broadcast has `OUT` alone
public record Shape(
        Collective collective,
        int rank,
        int size,
        int root,
        long count,
        int recordBytes,
        boolean uneven,
        @Nullable Blocks inBlocks,
        @Nullable Blocks outBlocks,
        boolean inPlace,
        boolean commutative) {}
