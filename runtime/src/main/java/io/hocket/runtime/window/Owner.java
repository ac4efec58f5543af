package io.hocket.runtime.window;

import io.hocket.Span;
import io.hocket.Type;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.Receive;
import io.hocket.core.engine.Send;
import io.hocket.core.engine.Service;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import io.hocket.runtime.window.Order.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Carries out other ranks' [Order]s on this rank's part of a window: one at a time, as they came, so that a reply
/// also says that the caller's earlier orders are done.
final class Owner extends Service {
    private static final Memory NOTHING = Spans.scratch(Type.BYTE, 0);

    private record Refusal(int caller, boolean exclusive) {}

    private final Part part;
    private final List<Refusal> refusals = new ArrayList<>();
    private final long[] words = new long[Order.WORDS];
    private final Memory wordsMemory = Memory.writable(Span.of(words));
    private int caller = NOBODY;
    private @Nullable Receive arriving;
    private @Nullable Order order;
    private Memory operands = NOTHING;
    private boolean givenUp;

    Owner(Engine engine, Context context, Part part) {
        super(engine, context, Order.TAG);
        this.part = part;
    }

    @Override
    protected boolean isBusy() {
        return caller != NOBODY || !refusals.isEmpty();
    }

    @Override
    protected boolean serve() {
        boolean moved = false;
        while (step()) moved = true;
        if (refusals.isEmpty()) return moved;
        part.guard().askToBeWoken();
        return refusals.removeIf(this::tellIfFreed) || moved;
    }

    private void tryLock(boolean exclusive) {
        boolean taken = part.guard().tryLock(exclusive);
        if (!taken) refusals.add(new Refusal(caller, exclusive));
        reply(taken);
    }

    private boolean tellIfFreed(Refusal refusal) {
        if (!part.guard().looksFree(refusal.exclusive)) return false;
        new Send(engine)
                .prepare(context, refusal.caller, Order.FREED_TAG, NOTHING, 0, 0, Type.BYTE, 1)
                .start(Send.Mode.BUFFERED);
        return true;
    }

    private boolean step() {
        if (caller == NOBODY) {
            caller = nextCaller();
            if (caller == NOBODY) return false;
            receive(Order.TAG, wordsMemory, 0, wordsMemory.bytes(), Type.LONG);
        }
        Receive last = Objects.requireNonNull(arriving);
        if (!last.isDone()) return false;
        if (order == null && last.failure() == null) {
            order = Order.decode(words);
            if (order.kind().operands > 0) {
                receiveOperands(order);
                return true;
            }
        }
        if (order != null && last.failure() == null && !carryOut(order)) return false;
        caller = NOBODY;
        order = null;
        operands = NOTHING;
        return true;
    }

    private void receiveOperands(Order next) {
        if (next.kind() == Kind.PUT) {
            receive(Order.OPERAND_TAG, part.memory(), part.origin() + next.at(), next.bytes(), next.type());
        } else {
            operands = Spans.scratch(next.type(), next.kind().operands * next.count());
            receive(Order.OPERAND_TAG, operands, 0, operands.bytes(), next.type());
        }
    }

    private void receive(int tag, Memory target, long at, long bytes, Type type) {
        arriving = new Receive(engine).prepare(context, caller, tag, target, at, bytes, type);
        arriving.start();
    }

    /// Returns false if another process is updating the memory.
    private boolean carryOut(Order next) {
        if (givenUp) return true;
        if (!part.memory().isOpen() && next.kind() != Kind.TRY_LOCK && next.kind() != Kind.UNLOCK) {
            if (next.kind().replies) reply(NOTHING);
            return true;
        }
        switch (next.kind()) {
            case PUT -> {}
            case GET -> reply(part.memory(), part.origin() + next.at(), next.bytes(), next.type());
            case FLUSH -> reply(true);
            case TRY_LOCK -> tryLock(next.at() != 0);
            case UNLOCK -> {
                LockWait.unlock(context, part.guard(), next.at() != 0);
                reply(true);
            }
            case ACCUMULATE, GET_AND_ACCUMULATE, ATOMIC_GET, COMPARE_AND_EXCHANGE -> {
                if (!part.guard().tryBeginUpdate()) return givesUp();
                Memory previous;
                try {
                    previous = update(next);
                } finally {
                    part.guard().endUpdate();
                }
                if (previous != null) reply(previous);
            }
        }
        return true;
    }

    /// The updater may be a rank that has died. The callers' waits then throw, as this rank's own would.
    private boolean givesUp() {
        givenUp = context.loss() != null;
        if (givenUp) context.giveUp();
        return givenUp;
    }

    private @Nullable Memory update(Order next) {
        long count = next.count();
        if (next.kind() == Kind.COMPARE_AND_EXCHANGE) {
            return part.compareAndExchange(next.at(), operands.slice(0, count), operands.slice(count, count));
        }
        Memory previous = next.kind().replies ? Spans.scratch(next.type(), count) : null;
        part.update(next.at(), next.kind().operands == 0 ? null : operands, next.op(), previous);
        return previous;
    }

    private void reply(boolean answer) {
        reply(Memory.readable(Span.of(new long[] {answer ? 1 : 0})));
    }

    private void reply(Memory memory) {
        reply(memory, 0, memory.bytes(), memory.type());
    }

    private void reply(Memory memory, long at, long bytes, Type type) {
        Send send = new Send(engine).prepare(context, caller, Order.REPLY_TAG, memory, at, bytes, type, 1);
        send.start(Send.Mode.STANDARD);
        engine.detach(send);
    }

    /// A caller that has left will not send the operands of its last order, or wait for a lock.
    @Override
    public void checkPeers() {
        refusals.removeIf(refusal -> context.silence(refusal.caller) != null);
        if (caller == NOBODY || arriving == null) return;
        var silence = context.silence(caller);
        if (silence != null) arriving.abandon(silence);
    }
}
