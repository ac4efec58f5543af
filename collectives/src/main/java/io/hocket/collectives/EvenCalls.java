package io.hocket.collectives;

import static io.hocket.collectives.plan.Collective.ALL_GATHER;
import static io.hocket.collectives.plan.Collective.ALL_TO_ALL;
import static io.hocket.collectives.plan.Collective.BARRIER;
import static io.hocket.collectives.plan.Collective.BROADCAST;
import static io.hocket.collectives.plan.Collective.GATHER;
import static io.hocket.collectives.plan.Collective.REDUCE;
import static io.hocket.collectives.plan.Collective.REDUCE_SCATTER;
import static io.hocket.collectives.plan.Collective.SCATTER;

import io.hocket.Op;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.collectives.plan.Collective;
import io.hocket.core.memory.Memory;
import io.hocket.core.reduce.Operator;
import org.jspecify.annotations.Nullable;

/// Checks and submits the calls in which all ranks have the same count. Each returns a request unless `blocking`.
record EvenCalls(CallQueue queue, Arguments check) {
    @Nullable
    Request barrier(boolean blocking) {
        return queue.submit(blocking, BARRIER, null, null, null, 0, Type.BYTE, 0, false);
    }

    @Nullable
    Request broadcast(boolean blocking, Span span, int root) {
        boolean atRoot = check.isRoot(BROADCAST, root);
        Memory memory = atRoot ? Memory.readable(span) : Memory.writable(span);
        Memory in = atRoot ? memory : null;
        Memory out = atRoot ? null : memory;
        return queue.submit(blocking, BROADCAST, in, out, null, root, memory.type(), memory.count(), false);
    }

    @Nullable
    Request reduce(boolean blocking, Span input, @Nullable Span output, Op op, int root) {
        Memory in = Memory.readable(input);
        Memory out = check.isRoot(REDUCE, root) ? Memory.writable(output) : null;
        boolean inPlace = out != null && check.checkAlike(REDUCE, in, out);
        Operator operator = Operator.checked(op, in.type(), in.count());
        return queue.submit(blocking, REDUCE, in, out, operator, root, in.type(), in.count(), inPlace);
    }

    @Nullable
    Request elementwise(boolean blocking, Collective collective, Span input, Span output, Op op) {
        Memory in = Memory.readable(input);
        Memory out = Memory.writable(output);
        boolean inPlace = check.checkAlike(collective, in, out);
        Operator operator = Operator.checked(op, in.type(), in.count());
        return queue.submit(blocking, collective, in, out, operator, 0, in.type(), in.count(), inPlace);
    }

    @Nullable
    Request gather(boolean blocking, Span input, @Nullable Span output, int root) {
        Memory in = Memory.readable(input);
        Memory out = check.isRoot(GATHER, root) ? Memory.writable(output) : null;
        boolean inPlace = out != null && check.checkBlockOf(GATHER, in, out);
        return queue.submit(blocking, GATHER, in, out, null, root, in.type(), in.count(), inPlace);
    }

    @Nullable
    Request scatter(boolean blocking, @Nullable Span input, Span output, int root) {
        Memory in = check.isRoot(SCATTER, root) ? Memory.readable(input) : null;
        Memory out = Memory.writable(output);
        boolean inPlace = in != null && check.checkBlockOf(SCATTER, out, in);
        return queue.submit(blocking, SCATTER, in, out, null, root, out.type(), out.count(), inPlace);
    }

    @Nullable
    Request allGather(boolean blocking, Span input, Span output) {
        Memory in = Memory.readable(input);
        Memory out = Memory.writable(output);
        boolean inPlace = check.checkBlockOf(ALL_GATHER, in, out);
        return queue.submit(blocking, ALL_GATHER, in, out, null, 0, in.type(), in.count(), inPlace);
    }

    @Nullable
    Request allToAll(boolean blocking, Span input, Span output) {
        Memory in = Memory.readable(input);
        Memory out = Memory.writable(output);
        boolean inPlace = check.checkAlike(ALL_TO_ALL, in, out);
        long count = check.checkEqualParts(ALL_TO_ALL, in);
        return queue.submit(blocking, ALL_TO_ALL, in, out, null, 0, in.type(), count, inPlace);
    }

    @Nullable
    Request reduceScatter(boolean blocking, Span input, Span output, Op op) {
        Memory in = Memory.readable(input);
        Memory out = Memory.writable(output);
        boolean inPlace = check.checkBlockOf(REDUCE_SCATTER, out, in);
        Operator operator = Operator.checked(op, in.type(), out.count());
        return queue.submit(blocking, REDUCE_SCATTER, in, out, operator, 0, in.type(), out.count(), inPlace);
    }
}
