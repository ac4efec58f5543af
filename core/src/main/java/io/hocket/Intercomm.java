package io.hocket;

import org.jspecify.annotations.Nullable;

/// Two groups of ranks, connected. Every rank number in a call or a [Status] is one of the *remote* group.
///
/// A collective is called by all ranks of both groups, and moves data from one group to the other. Where it has a root,
/// the root passes [#ROOT], the rest of its group pass [#NO_RANK], and the other group passes the root's rank. A span
/// that a rank has no use for may be null. Only Hocket implements this interface.
public interface Intercomm extends Messages, AutoCloseable {
    /// What the root of a collective passes as `root`.
    int ROOT = -3;

    /// Returns this process's rank in its own group.
    int rank();

    /// Returns the number of ranks in this process's group.
    int size();

    /// Returns the number of ranks in the other group.
    int remoteSize();

    /// Returns this process's group.
    Group group();

    /// Returns the other group.
    Group remoteGroup();

    /// Waits until every rank of both groups has called this.
    void barrier();

    /// Copies the root's `span` into that of every rank of the other group.
    void broadcast(@Nullable Span span, int root);

    /// Combines the `in` of the other group's ranks into the root's `out`.
    void reduce(@Nullable Span in, @Nullable Span out, Op op, int root);

    /// Combines each group's `in` into the `out` of every rank of the other group.
    void allReduce(Span in, Span out, Op op);

    /// Combines each group's `in`, and deals equal parts of the result to the other group's `out`.
    void reduceScatter(Span in, Span out, Op op);

    /// Puts the `in` of the other group's ranks into equal parts of the root's `out`.
    void gather(@Nullable Span in, @Nullable Span out, int root);

    /// Deals equal parts of the root's `in` to the other group's `out`.
    void scatter(@Nullable Span in, @Nullable Span out, int root);

    /// Puts the `in` of each remote rank into its equal part of `out`.
    void allGather(Span in, Span out);

    /// Sends each remote rank its equal part of `in`, and puts what it sends into its part of `out`.
    void allToAll(Span in, Span out);

    /// Like [#allToAll(Span, Span)], with a block for each remote rank. Blocks may be empty, so this also serves for
    /// gathers and scatters with per-rank counts.
    void allToAll(Span in, Blocks inBlocks, Span out, Blocks outBlocks);

    /// Returns a communicator of both groups: first the parents, or those who accepted, and then the others. It
    /// outlives this one.
    Comm merge();

    /// Disconnects: waits until every rank of both groups has called this or has died. Messages that nobody has
    /// received are dropped, and receives that nothing has matched fail. May be repeated.
    ///
    /// @throws RankFailedException if a rank died and no call has said so yet; this is closed all the same
    @Override
    void close();
}
