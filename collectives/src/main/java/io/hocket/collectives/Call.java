package io.hocket.collectives;

import io.hocket.Blocks;
import io.hocket.HocketException;
import io.hocket.Status;
import io.hocket.Type;
import io.hocket.collectives.plan.Collective;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.Operation;
import io.hocket.core.memory.Memory;
import io.hocket.core.reduce.Operator;
import org.jspecify.annotations.Nullable;

/// One collective call on one rank, with arguments that have been checked. Blocking calls reuse the object.
final class Call extends Operation {
    final CallQueue queue;

    Collective collective = Collective.BARRIER;
    /// What this rank gives and gets; null where it has none.
    @Nullable
    Memory in;

    @Nullable
    Memory out;

    @Nullable
    Operator op;

    @Nullable
    Blocks inBlocks;

    @Nullable
    Blocks outBlocks;
    /// What a barrier stands for, if not itself.
    @Nullable
    String purpose;

    /// What a started call is to be described as, if not as itself.
    @Nullable
    String alias;

    Type type = Type.BYTE;
    /// In elements; see [io.hocket.collectives.plan.Shape].
    long count;

    int root;
    boolean uneven;
    boolean blocking;
    boolean inPlace;
    private @Nullable Mirror outMirror;
    private @Nullable Mirror inMirror;

    Call(Engine engine, CallQueue queue) {
        super(engine);
        this.queue = queue;
    }

    void set(
            Collective kind,
            @Nullable Memory input,
            @Nullable Memory output,
            @Nullable Operator operator,
            int rootRank,
            Type elementType,
            long elements,
            boolean sameMemory) {
        collective = kind;
        in = input;
        out = output;
        op = operator;
        root = rootRank;
        type = elementType;
        count = elements;
        inPlace = sameMemory;
    }

    int width() {
        return op == null ? 1 : op.width();
    }

    int recordBytes() {
        return width() * type.bytes();
    }

    boolean isCommutative() {
        return op == null || op.isCommutative();
    }

    /// Lets any thread work on the spans of a call that blocks its own.
    void lendSpans() {
        if (in != null && in.isConfined()) in = in.unconfined();
        if (out != null && out.isConfined()) out = out.unconfined();
    }

    /// Lets any thread work on the spans of a started call, by standing copies in for confined ones.
    void mirrorSpans(OwedResults owed) {
        if (in != null && in.isConfined()) {
            inMirror = new Mirror(in, null);
            in = inMirror.filled();
            inPlace = false;
        }
        if (out != null && out.isConfined()) {
            outMirror = new Mirror(out, outBlocks);
            out = outMirror.filled();
            owed.add(outMirror);
            inPlace = false;
        }
    }

    boolean hasClosedSpan() {
        return (in != null && !in.isOpen()) || (out != null && !out.isOpen());
    }

    void end(@Nullable HocketException failure, OwedResults owed) {
        if (failure != null && outMirror != null) owed.remove(outMirror);
        if (inMirror != null) inMirror.free();
        inMirror = null;
        in = null;
        out = null;
        if (failure == null) succeed(Status.EMPTY);
        else fail(failure);
    }

    void endCancelled() {
        in = null;
        out = null;
        succeed(CANCELLED);
    }

    void reuse() {
        reset();
        uneven = false;
        inBlocks = null;
        outBlocks = null;
        purpose = null;
    }

    @Override
    protected void deliver() {
        if (outMirror == null) return;
        outMirror.copyBack();
        outMirror.free();
        queue.onDelivered(outMirror);
        outMirror = null;
    }

    @Override
    protected boolean poll() {
        return queue.advance();
    }

    @Override
    public void cancel() {}

    @Override
    protected void withdraw() {
        queue.interrupt(this);
    }

    @Override
    protected void checkPeers() {
        queue.checkPeers();
    }

    @Override
    protected void onUnwatched() {
        queue.askToBeWoken();
    }

    @Override
    protected String describeWait() {
        return "in " + describe() + (isDone() ? "" : queue.describeAwaited());
    }

    @Override
    protected String kind() {
        return "collective";
    }

    /// Returns the call as its caller would put it.
    String describe() {
        if (purpose != null) return purpose;
        if (alias != null) return alias;
        StringBuilder text = new StringBuilder(Arguments.nameOf(collective));
        if (uneven) text.append(" with per-rank counts");
        else if (type == Type.OBJECT) text.append(" of objects");
        else if (collective != Collective.BARRIER) text.append(" of " + count + " " + type + " elements");
        if (op != null) text.append(", operation " + op);
        if (Arguments.hasRoot(collective)) text.append(", root " + root);
        return text.toString();
    }
}
