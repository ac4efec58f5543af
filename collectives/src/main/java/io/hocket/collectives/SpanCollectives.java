package io.hocket.collectives;

import io.hocket.Blocks;
import io.hocket.Collectives;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.collectives.plan.Collective;
import io.hocket.core.engine.Engine;
import io.hocket.core.memory.Memory;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A communicator's collectives on spans: each blocking method and its `start` twin lead to the same code.
public abstract class SpanCollectives implements Collectives {
    private static final boolean BLOCK = true;
    private static final boolean START = false;

    private final CallQueue queue;
    private final EvenCalls even;
    private final UnevenCalls uneven;
    private final ScalarCalls scalars;

    protected SpanCollectives(Engine engine, Venue venue) {
        Arguments arguments = new Arguments(venue.context.rank(), venue.context.size());
        this.queue = new CallQueue(engine, venue);
        this.even = new EvenCalls(queue, arguments);
        this.uneven = new UnevenCalls(queue, arguments);
        this.scalars = new ScalarCalls(engine.lock, even);
    }

    /// A barrier that fails unless every rank gives the same `purpose`: the start of a collective made elsewhere.
    public final void agreeOn(String purpose) {
        queue.submit(BLOCK, agreement(BLOCK, purpose));
    }

    public final Request startAgreeOn(String purpose) {
        return Objects.requireNonNull(queue.submit(START, agreement(START, purpose)));
    }

    private Call agreement(boolean blocking, String purpose) {
        Call call = queue.blankCall(blocking);
        call.set(Collective.BARRIER, null, null, null, 0, Type.BYTE, 0, false);
        call.purpose = purpose;
        return call;
    }

    /// Starts an all-gather of spans that need no checks, which failures and reports know by another `name`.
    public final Request startAllGatherAs(String name, Memory own, Memory all) {
        Call call = queue.blankCall(START);
        call.set(Collective.ALL_GATHER, own, all, null, 0, own.type(), own.count(), false);
        call.alias = name;
        return Objects.requireNonNull(queue.submit(START, call));
    }

    /// Returns how many calls have been made. All ranks count alike, even when they disagree on a call.
    public final long callsMade() {
        return queue.made;
    }

    /// Returns whether a failure has ended the collectives for good.
    public final boolean isBroken() {
        return queue.isBroken();
    }

    /// Refuses further calls. Those that were started run to their end.
    protected final void closeCollectives() {
        queue.close();
    }

    @Override
    public final void barrier() {
        even.barrier(BLOCK);
    }

    @Override
    public final void broadcast(Span span, int root) {
        even.broadcast(BLOCK, span, root);
    }

    @Override
    public final void reduce(Span in, @Nullable Span out, Op op, int root) {
        even.reduce(BLOCK, in, out, op, root);
    }

    @Override
    public final void allReduce(Span in, Span out, Op op) {
        even.elementwise(BLOCK, Collective.ALL_REDUCE, in, out, op);
    }

    @Override
    public final long allReduce(long value, Op op) {
        return scalars.allReduce(value, op);
    }

    @Override
    public final double allReduce(double value, Op op) {
        return scalars.allReduce(value, op);
    }

    @Override
    public final void gather(Span in, @Nullable Span out, int root) {
        even.gather(BLOCK, in, out, root);
    }

    @Override
    public final void gather(Span in, @Nullable Span out, @Nullable Blocks blocks, int root) {
        uneven.gather(BLOCK, in, out, blocks, root);
    }

    @Override
    public final void scatter(@Nullable Span in, Span out, int root) {
        even.scatter(BLOCK, in, out, root);
    }

    @Override
    public final void scatter(@Nullable Span in, @Nullable Blocks blocks, Span out, int root) {
        uneven.scatter(BLOCK, in, blocks, out, root);
    }

    @Override
    public final void allGather(Span in, Span out) {
        even.allGather(BLOCK, in, out);
    }

    @Override
    public final void allGather(Span in, Span out, Blocks blocks) {
        uneven.allGather(BLOCK, in, out, blocks);
    }

    @Override
    public final void allToAll(Span in, Span out) {
        even.allToAll(BLOCK, in, out);
    }

    @Override
    public final void allToAll(Span in, Blocks inBlocks, Span out, Blocks outBlocks) {
        uneven.allToAll(BLOCK, in, inBlocks, out, outBlocks);
    }

    @Override
    public final void reduceScatter(Span in, Span out, Op op) {
        even.reduceScatter(BLOCK, in, out, op);
    }

    @Override
    public final void reduceScatter(Span in, Blocks blocks, Span out, Op op) {
        uneven.reduceScatter(BLOCK, in, blocks, out, op);
    }

    @Override
    public final void scan(Span in, Span out, Op op) {
        even.elementwise(BLOCK, Collective.SCAN, in, out, op);
    }

    @Override
    public final void exclusiveScan(Span in, Span out, Op op) {
        even.elementwise(BLOCK, Collective.EXCLUSIVE_SCAN, in, out, op);
    }

    @Override
    public final Request startBarrier() {
        return Objects.requireNonNull(even.barrier(START));
    }

    @Override
    public final Request startBroadcast(Span span, int root) {
        return Objects.requireNonNull(even.broadcast(START, span, root));
    }

    @Override
    public final Request startReduce(Span in, @Nullable Span out, Op op, int root) {
        return Objects.requireNonNull(even.reduce(START, in, out, op, root));
    }

    @Override
    public final Request startAllReduce(Span in, Span out, Op op) {
        return Objects.requireNonNull(even.elementwise(START, Collective.ALL_REDUCE, in, out, op));
    }

    @Override
    public final Request startGather(Span in, @Nullable Span out, int root) {
        return Objects.requireNonNull(even.gather(START, in, out, root));
    }

    @Override
    public final Request startGather(Span in, @Nullable Span out, @Nullable Blocks blocks, int root) {
        return Objects.requireNonNull(uneven.gather(START, in, out, blocks, root));
    }

    @Override
    public final Request startScatter(@Nullable Span in, Span out, int root) {
        return Objects.requireNonNull(even.scatter(START, in, out, root));
    }

    @Override
    public final Request startScatter(@Nullable Span in, @Nullable Blocks blocks, Span out, int root) {
        return Objects.requireNonNull(uneven.scatter(START, in, blocks, out, root));
    }

    @Override
    public final Request startAllGather(Span in, Span out) {
        return Objects.requireNonNull(even.allGather(START, in, out));
    }

    @Override
    public final Request startAllGather(Span in, Span out, Blocks blocks) {
        return Objects.requireNonNull(uneven.allGather(START, in, out, blocks));
    }

    @Override
    public final Request startAllToAll(Span in, Span out) {
        return Objects.requireNonNull(even.allToAll(START, in, out));
    }

    @Override
    public final Request startAllToAll(Span in, Blocks inBlocks, Span out, Blocks outBlocks) {
        return Objects.requireNonNull(uneven.allToAll(START, in, inBlocks, out, outBlocks));
    }

    @Override
    public final Request startReduceScatter(Span in, Span out, Op op) {
        return Objects.requireNonNull(even.reduceScatter(START, in, out, op));
    }

    @Override
    public final Request startReduceScatter(Span in, Blocks blocks, Span out, Op op) {
        return Objects.requireNonNull(uneven.reduceScatter(START, in, blocks, out, op));
    }

    @Override
    public final Request startScan(Span in, Span out, Op op) {
        return Objects.requireNonNull(even.elementwise(START, Collective.SCAN, in, out, op));
    }

    @Override
    public final Request startExclusiveScan(Span in, Span out, Op op) {
        return Objects.requireNonNull(even.elementwise(START, Collective.EXCLUSIVE_SCAN, in, out, op));
    }
}
