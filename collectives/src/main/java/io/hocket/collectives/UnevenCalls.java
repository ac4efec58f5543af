package io.hocket.collectives;

import static io.hocket.collectives.plan.Collective.ALL_GATHER;
import static io.hocket.collectives.plan.Collective.ALL_TO_ALL;
import static io.hocket.collectives.plan.Collective.GATHER;
import static io.hocket.collectives.plan.Collective.REDUCE_SCATTER;
import static io.hocket.collectives.plan.Collective.SCATTER;

import io.hocket.Blocks;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.collectives.plan.Collective;
import io.hocket.core.memory.Memory;
import io.hocket.core.reduce.Operator;
import org.jspecify.annotations.Nullable;

/// Checks and submits the calls with per-rank counts. Each returns a request unless `blocking`.
record UnevenCalls(CallQueue queue, Arguments check) {
    @Nullable
    Request gather(boolean blocking, Span in, @Nullable Span out, @Nullable Blocks blocks, int root) {
        return collect(blocking, GATHER, in, check.isRoot(GATHER, root) ? Memory.writable(out) : null, blocks, root);
    }

    @Nullable
    Request allGather(boolean blocking, Span in, Span out, Blocks blocks) {
        return collect(blocking, ALL_GATHER, in, Memory.writable(out), blocks, 0);
    }

    @Nullable
    Request scatter(boolean blocking, @Nullable Span in, @Nullable Blocks blocks, Span out, int root) {
        return deal(
                blocking, SCATTER, check.isRoot(SCATTER, root) ? Memory.readable(in) : null, blocks, out, null, root);
    }

    @Nullable
    Request reduceScatter(boolean blocking, Span input, Blocks blocks, Span out, Op op) {
        Memory in = Memory.readable(input);
        Operator operator = Operator.checked(op, in.type(), 0);
        // The result for this rank may be written over its own block, so the blocks must be apart.
        check.checkWholeRecords(REDUCE_SCATTER, check.checkBlocks(REDUCE_SCATTER, blocks, in, true), operator.width());
        return deal(blocking, REDUCE_SCATTER, in, blocks, out, operator, 0);
    }

    @Nullable
    Request allToAll(boolean blocking, Span input, Blocks inBlocks, Span output, Blocks outBlocks) {
        Memory in = Memory.readable(input);
        Memory out = Memory.writable(output);
        check.checkBlocks(ALL_TO_ALL, inBlocks, in, false);
        check.checkBlocks(ALL_TO_ALL, outBlocks, out, true);
        boolean inPlace = check.checkAlike(ALL_TO_ALL, in, inBlocks, out, outBlocks);
        Call call = queue.blankCall(blocking);
        call.set(ALL_TO_ALL, in, out, null, 0, Arguments.typeOf(in, out), 0, inPlace);
        return submit(blocking, call, inBlocks, outBlocks);
    }

    private @Nullable Request collect(
            boolean blocking, Collective kind, Span input, @Nullable Memory out, @Nullable Blocks blocks, int root) {
        Memory in = Memory.readable(input);
        boolean inPlace = out != null && check.checkBlockOf(kind, in, out, check.checkBlocks(kind, blocks, out, true));
        Call call = queue.blankCall(blocking);
        call.set(kind, in, out, null, root, Arguments.typeOf(in, out), in.count(), inPlace);
        return submit(blocking, call, null, out == null ? null : blocks);
    }

    private @Nullable Request deal(
            boolean blocking,
            Collective kind,
            @Nullable Memory in,
            @Nullable Blocks blocks,
            Span output,
            @Nullable Operator op,
            int root) {
        Memory out = Memory.writable(output);
        boolean inPlace = in != null && check.checkBlockOf(kind, out, in, check.checkBlocks(kind, blocks, in, false));
        Call call = queue.blankCall(blocking);
        call.set(kind, in, out, op, root, Arguments.typeOf(out, in), out.count(), inPlace);
        return submit(blocking, call, in == null ? null : blocks, null);
    }

    private @Nullable Request submit(
            boolean blocking, Call call, @Nullable Blocks inBlocks, @Nullable Blocks outBlocks) {
        call.uneven = true;
        call.inBlocks = inBlocks;
        call.outBlocks = outBlocks;
        return queue.submit(blocking, call);
    }
}
