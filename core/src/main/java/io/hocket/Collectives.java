package io.hocket;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The calls of a [Comm] that all its ranks make together, in the same order.
///
/// Ranks that disagree on the call, root, count, type or operation all get a [HocketException] that shows both
/// sides; no data has moved, and the communicator is still usable. An argument that matters only at the root is
/// ignored elsewhere, and may be null there.
///
/// A call works *in place* when `in` is the same memory as `out`, or, where one of the two has a block for each
/// rank, when the other is this rank's own block of it. Any other overlap is an error.
///
/// Each `start` method begins the call of the same name and returns at once.
public interface Collectives {
    /// Waits until every rank has called this.
    void barrier();

    /// Copies the root's `span` into every other rank's.
    void broadcast(Span span, int root);

    /// Combines all ranks' `in`, element by element, into the root's `out`.
    void reduce(Span in, @Nullable Span out, Op op, int root);

    /// Combines all ranks' `in`, element by element, into every rank's `out`. All get the same bits.
    void allReduce(Span in, Span out, Op op);

    /// Combines one value from each rank.
    long allReduce(long value, Op op);

    /// Combines one value from each rank.
    double allReduce(double value, Op op);

    /// Puts each rank's `in` into the root's `out`, in rank order.
    void gather(Span in, @Nullable Span out, int root);

    /// Puts each rank's `in` into its block of the root's `out`.
    void gather(Span in, @Nullable Span out, @Nullable Blocks blocks, int root);

    /// Deals equal parts of the root's `in` to the ranks' `out`, in rank order.
    void scatter(@Nullable Span in, Span out, int root);

    /// Puts each block of the root's `in` into its rank's `out`.
    void scatter(@Nullable Span in, @Nullable Blocks blocks, Span out, int root);

    /// Puts each rank's `in` into every rank's `out`, in rank order.
    void allGather(Span in, Span out);

    /// Puts each rank's `in` into its block of every rank's `out`.
    void allGather(Span in, Span out, Blocks blocks);

    /// Cuts both spans into equal parts, and puts part j of rank i's `in` into part i of rank j's `out`.
    void allToAll(Span in, Span out);

    /// Puts block j of rank i's `in` into block i of rank j's `out`.
    void allToAll(Span in, Blocks inBlocks, Span out, Blocks outBlocks);

    /// Combines all ranks' `in`, and deals equal parts of the result to the ranks' `out`.
    void reduceScatter(Span in, Span out, Op op);

    /// Combines all ranks' `in`, and puts each block of the result into its rank's `out`.
    void reduceScatter(Span in, Blocks blocks, Span out, Op op);

    /// Combines the `in` of ranks 0 to this one into `out`.
    void scan(Span in, Span out, Op op);

    /// Combines the `in` of the ranks below this one into `out`. Rank 0's `out` is left as it was.
    void exclusiveScan(Span in, Span out, Op op);

    /// Starts a [#barrier].
    Request startBarrier();

    /// Starts a [#broadcast].
    Request startBroadcast(Span span, int root);

    /// Starts a [#reduce].
    Request startReduce(Span in, @Nullable Span out, Op op, int root);

    /// Starts an [#allReduce(Span, Span, Op)].
    Request startAllReduce(Span in, Span out, Op op);

    /// Starts a [#gather(Span, Span, int)].
    Request startGather(Span in, @Nullable Span out, int root);

    /// Starts a [#gather(Span, Span, Blocks, int)].
    Request startGather(Span in, @Nullable Span out, @Nullable Blocks blocks, int root);

    /// Starts a [#scatter(Span, Span, int)].
    Request startScatter(@Nullable Span in, Span out, int root);

    /// Starts a [#scatter(Span, Blocks, Span, int)].
    Request startScatter(@Nullable Span in, @Nullable Blocks blocks, Span out, int root);

    /// Starts an [#allGather(Span, Span)].
    Request startAllGather(Span in, Span out);

    /// Starts an [#allGather(Span, Span, Blocks)].
    Request startAllGather(Span in, Span out, Blocks blocks);

    /// Starts an [#allToAll(Span, Span)].
    Request startAllToAll(Span in, Span out);

    /// Starts an [#allToAll(Span, Blocks, Span, Blocks)].
    Request startAllToAll(Span in, Blocks inBlocks, Span out, Blocks outBlocks);

    /// Starts a [#reduceScatter(Span, Span, Op)].
    Request startReduceScatter(Span in, Span out, Op op);

    /// Starts a [#reduceScatter(Span, Blocks, Span, Op)].
    Request startReduceScatter(Span in, Blocks blocks, Span out, Op op);

    /// Starts a [#scan].
    Request startScan(Span in, Span out, Op op);

    /// Starts an [#exclusiveScan].
    Request startExclusiveScan(Span in, Span out, Op op);

    /// Returns the root's `value` on every rank. See [Messages#sendObject] for what an object may be.
    <T> T broadcastObject(Class<T> type, @Nullable T value, int root);

    /// Returns every rank's `value` at the root, in rank order, and an empty list elsewhere.
    <T> List<T> gatherObjects(Class<T> type, T value, int root);

    /// Returns this rank's element of the root's `values`.
    <T> T scatterObjects(Class<T> type, @Nullable List<? extends T> values, int root);

    /// Returns every rank's `value`, in rank order.
    <T> List<T> allGatherObjects(Class<T> type, T value);
}
