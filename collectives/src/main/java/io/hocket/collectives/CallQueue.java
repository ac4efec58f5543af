package io.hocket.collectives;

import io.hocket.HocketException;
import io.hocket.RankFailedException;
import io.hocket.Request;
import io.hocket.Type;
import io.hocket.collectives.plan.Collective;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.EngineLock;
import io.hocket.core.engine.EngineLock.Lease;
import io.hocket.core.memory.Memory;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Names;
import io.hocket.core.reduce.Operator;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Takes a communicator's collective calls through their stages, one call after another, under the engine's lock.
///
/// Every call begins with a round on the [Board], so ranks that disagree all know it before any data has moved. A
/// small call ends there, and a larger one goes on to a plan of messages.
final class CallQueue implements Engine.Task {
    private enum Stage {
        NOT_POSTED,
        MEETING,
        STATEMENTS,
        STREAM,
        PLAN,
        /// The call has failed, but a peer may still write its output.
        DRAINING
    }

    private final Engine engine;
    private final EngineLock lock;
    private final Context context;
    private final Board board;
    private final Folder folder;
    private final BoardStream stream;
    private final Plans plans;
    private final PlanRunner runner;
    private final int size;

    private final int forced = Choice.FORCED.get();
    private final long boardLimitBytes;
    private final ArrayDeque<Call> calls = new ArrayDeque<>();
    private final OwedResults owed = new OwedResults();
    private @Nullable Call spare;
    private Stage stage = Stage.NOT_POSTED;
    private int dissenter;
    private boolean asleep;
    private boolean closing;
    /// Whether a new call may go straight to the board.
    private boolean ready = true;

    private @Nullable HocketException broken;

    CallQueue(Engine engine, Context context, Board board, Folder folder) {
        this.engine = engine;
        this.lock = engine.lock;
        this.context = context;
        this.board = board;
        this.folder = folder;
        this.size = board.size();

        this.boardLimitBytes = Choice.boardLimitBytes(size, forced);
        this.stream = new BoardStream(board, folder);
        this.plans = new Plans(board.rank(), size, forced);
        this.runner = new PlanRunner(engine, context, folder);
    }

    /// Makes a call with equal counts, and returns its request if it is not `blocking`.
    @Nullable
    Request submit(
            boolean blocking,
            Collective collective,
            @Nullable Memory in,
            @Nullable Memory out,
            @Nullable Operator op,
            int root,
            Type type,
            long count,
            boolean inPlace) {
        long blockBytes = count * type.bytes();
        long postedBytes = BoardAlgorithm.postedBytes(collective, size, blockBytes);
        Call call;
        Lease lease = lock.lock();
        try {
            boolean direct = blocking && ready && postedBytes <= boardLimitBytes && !context.isClosed();
            if (direct) {
                try {
                    long signature = signature(collective, type, count, postedBytes, root, id(op));
                    BoardAlgorithm.post(board, signature, collective, in, count, postedBytes);
                    if (meetsSoon()) {
                        if (out != null) {
                            BoardAlgorithm.collect(
                                    board, folder, collective, in, out, op, root, blockBytes, postedBytes);
                        }
                        if (engine.wantsSweep()) engine.attend();
                        return null;
                    }
                } catch (HocketException | IllegalStateException e) {
                    call = new Call(engine, this);
                    call.set(collective, in, out, op, root, type, count, inPlace);
                    throw giveUpUnqueued(call, e);
                }
                stage = Stage.MEETING;
            }
            call = newCall(blocking);
            call.set(collective, in, out, op, root, type, count, inPlace);
            if (!enqueue(call, blocking)) return call;
        } finally {
            lock.unlock(lease);
        }
        return await(call);
    }

    private boolean meetsSoon() {
        for (int spin = 0; !board.hasMet(); spin++) {
            if (spin >= engine.spinsUnderLock()) return false;
            Thread.onSpinWait();
            // Looking less often lets a peer keep the shared line long enough to finish one round and post the next.
            if (spin > 0) Thread.onSpinWait();
        }
        if (board.dissenter() != Board.NOBODY) return false;
        wakeSleepers();
        return true;
    }

    /// Returns a blank call, for [#submit(boolean, Call)].
    Call blankCall(boolean blocking) {
        Lease lease = lock.lock();
        try {
            return newCall(blocking);
        } finally {
            lock.unlock(lease);
        }
    }

    @Nullable
    Request submit(boolean blocking, Call call) {
        Lease lease = lock.lock();
        try {
            if (!enqueue(call, blocking)) return call;
        } finally {
            lock.unlock(lease);
        }
        return await(call);
    }

    private Call newCall(boolean blocking) {
        Call call = blocking ? spare : null;
        if (call == null) return new Call(engine, this);
        spare = null;
        return call;
    }

    /// Returns whether the caller is to wait.
    private boolean enqueue(Call call, boolean blocking) {
        context.checkOpen();
        if (closing) throw context.closedError();
        if (broken != null) throw unusable(broken);
        if (owed.concern(call)) {
            throw new HocketException(prefix(call)
                    + " uses the confined output of a started call that has not been awaited. Await that first");
        }
        if (blocking) call.lendSpans();
        else call.mirrorSpans(owed);
        if (calls.isEmpty()) engine.addTask(this);
        calls.add(call);
        ready = false;
        advance();
        if (!blocking) engine.detach(call);
        return blocking;
    }

    private @Nullable Request await(Call call) {
        engine.waiting.awaitBlocking(call);
        call.outcome();
        Lease lease = lock.lock();
        try {
            call.reuse();
            spare = call;
            if (engine.wantsSweep() && !context.isClosed()) engine.attend();
        } finally {
            lock.unlock(lease);
        }
        return null;
    }

    @Override
    public boolean advance() {
        boolean moved = false;
        for (Call call; (call = calls.peek()) != null; moved = true) {
            try {
                if (!step(call)) return moved || (stage == Stage.PLAN && runner.hasMoved());
            } catch (HocketException | IllegalStateException e) {
                giveUp(explain(call, e));
            }
        }
        return moved;
    }

    /// Returns a failure in terms of the call, since its user knows nothing of the messages and copies that make it up.
    private HocketException explain(Call call, RuntimeException failure) {
        if (failure instanceof RankFailedException lost) return lost;
        String prefix = prefix(call);
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof HocketException own && message.startsWith(prefix)) return own;
        String reason = call.hasClosedSpan() ? ", because one of its spans has been closed" : ": " + message;
        return new HocketException(prefix + " failed" + reason, failure);
    }

    /// Moves the first call on by a stage, and returns false if it has to wait.
    private boolean step(Call call) {
        if (stage == Stage.NOT_POSTED) {
            post(call);
            stage = Stage.MEETING;
        } else if (stage == Stage.PLAN) {
            boolean finished = runner.advance(call);
            checkNotBroken(call); // Also when finished: a rank that gave up may have changed data that was read.
            if (!finished) return false;
            finish(null);
        } else if (stage == Stage.DRAINING) {
            if (!runner.drain()) return false;
            HocketException cause = Objects.requireNonNull(broken);
            finish(cause);
            while (!calls.isEmpty()) finish(unusable(cause));
        } else if (!hasMet(call)) {
            return false;
        } else if (stage == Stage.STREAM) {
            continueStream(call);
        } else if (stage == Stage.STATEMENTS) {
            HocketException verdict = Disputes.verdict(board, dissenter);
            if (verdict == null) beginPlan(call);
            else finish(verdict);
        } else {
            afterMeeting(call);
        }
        return true;
    }

    private void post(Call call) {
        if (call.purpose != null) {
            board.post(Signature.ofPurpose(forced), Names.hash(call.purpose));
            return;
        }
        int detail = id(call.op);
        if (call.uneven) {
            Disputes.postCounts(board, Signature.ofUneven(call.collective, call.root, detail, forced), call);
            return;
        }
        long postedBytes = postedBytes(call);
        long signature = signature(call.collective, call.type, call.count, postedBytes, call.root, detail);
        if (streams(call)) {
            stream.begin(call.collective, call.type, call.recordBytes(), call.root, postedBytes);
            stream.write(call.in);
        }
        BoardAlgorithm.post(
                board,
                signature,
                call.collective,
                postedBytes <= boardLimitBytes ? call.in : null,
                call.count,
                postedBytes);
    }

    private boolean hasMet(Call call) {
        if (!board.hasMet()) {
            int awaited = board.awaited();
            boolean closed = board.hasClosed(awaited);
            if (!closed && board.brokenBy() == Board.NOBODY && !context.hasLost(awaited)) return false;
            if (!board.hasMet()) { // It may have posted just before.
                checkNotBroken(call);
                if (board.awaited() != awaited) return false;
                if (!closed) throw Objects.requireNonNull(context.silence(awaited));
                checkNoneLost();
                throw closedBy(awaited, call);
            }
        }
        wakeSleepers();
        return true;
    }

    private void afterMeeting(Call call) {
        dissenter = board.dissenter();
        if (dissenter != Board.NOBODY || call.uneven) {
            String settings = forced == 0 ? "" : ", algorithm " + Choice.label(forced);
            Disputes.postStatement(
                    board,
                    dissenter != Board.NOBODY ? call.describe() + settings : Disputes.compareCounts(board, call));
            stage = Stage.STATEMENTS;
            return;
        }
        long postedBytes = postedBytes(call);
        if (postedBytes > boardLimitBytes) {
            if (streams(call)) continueStream(call);
            else beginPlan(call);
            return;
        }
        if (call.out != null) {
            long blockBytes = call.count * call.type.bytes();
            BoardAlgorithm.collect(
                    board, folder, call.collective, call.in, call.out, call.op, call.root, blockBytes, postedBytes);
        }
        finish(null);
    }

    private boolean streams(Call call) {
        long bytes = postedBytes(call);
        return bytes > boardLimitBytes && Choice.streams(call.collective, size, bytes, call.recordBytes(), forced);
    }

    private void continueStream(Call call) {
        if (stream.read(call.out, call.op)) {
            finish(null);
            return;
        }
        stream.write(call.in);
        board.post(0);
        stage = Stage.STREAM;
    }

    private void beginPlan(Call call) {
        runner.begin(call, plans.planFor(call));
        stage = Stage.PLAN;
    }

    private void finish(@Nullable HocketException failure) {
        calls.remove().end(failure, owed);
        stage = Stage.NOT_POSTED;
        if (calls.isEmpty()) onIdle();
    }

    private void onIdle() {
        engine.removeTask(this);
        if (asleep) board.addSleepers(-1);
        asleep = false;
        updateReady();
        if (closing) release();
    }

    private void updateReady() {
        ready = calls.isEmpty() && broken == null && !closing && owed.isEmpty();
    }

    /// Notes that a started call's result has been copied back to its confined span.
    void onDelivered(Mirror mirror) {
        Lease lease = lock.lock();
        try {
            owed.remove(mirror);
            updateReady();
        } finally {
            lock.unlock(lease);
        }
    }

    private void checkNotBroken(Call call) {
        int culprit = board.brokenBy();
        if (culprit == Board.NOBODY) return;
        // The culprit may only have been the first to find that a rank has died or disconnected.
        checkNoneLost();
        for (int member = 0; member < size && context.isDynamic(); member++) {
            if (member != culprit && board.hasClosed(member)) throw closedBy(member, call);
        }
        throw new HocketException(prefix(call) + " failed, because rank " + culprit + " gave up on a collective");
    }

    private void checkNoneLost() {
        RankFailedException loss = context.lossByNow();
        if (loss != null) throw loss;
    }

    private HocketException closedBy(int member, Call call) {
        return context.closedBy(
                member, prefix(call) + " waits for rank " + member + ", which has closed the communicator");
    }

    /// Fails every call, here and on the other ranks, which may be waiting for this one's part.
    private void giveUp(HocketException cause) {
        board.markBroken();
        wakeAll();
        failAll(cause);
    }

    /// Does the same for a call that went straight to the board, so that the outcome does not depend on timing.
    private HocketException giveUpUnqueued(Call call, RuntimeException failure) {
        board.markBroken();
        wakeAll();
        broken = explain(call, failure);
        ready = false;
        return broken;
    }

    private void failAll(HocketException cause) {
        broken = cause;
        runner.abandon(cause);
        stage = Stage.DRAINING;
        step(calls.element());
    }

    /// Ends a blocking call whose thread was interrupted, unless all ranks have come, in which case it will end soon.
    void interrupt(Call call) {
        advance();
        if (call.isDone()) return;
        if (call != calls.peek()) {
            calls.remove(call);
            call.endCancelled();
        } else if (stage == Stage.MEETING) {
            giveUp(new HocketException(prefix(call) + " was interrupted", new InterruptedException()));
        }
    }

    @Override
    public void checkPeers() {
        advance();
        Call call = calls.peek();
        if (call == null || (stage != Stage.MEETING && stage != Stage.STREAM)) return;
        HocketException silence = context.silence(board.awaited());
        // Each rank finds this for itself, and so reports the real cause.
        if (silence != null) failAll(silence);
    }

    void askToBeWoken() {
        if (asleep || calls.isEmpty()) return;
        asleep = true;
        board.addSleepers(1);
    }

    private void wakeSleepers() {
        if (board.hasSleepers()) wakeAll();
    }

    private void wakeAll() {
        for (int member = 0; member < size; member++) context.link(member).wake();
    }

    /// Refuses new calls, and lets go of the area once the started ones have finished.
    void close() {
        Lease lease = lock.lock();
        try {
            if (closing || context.isClosed()) return;
            closing = true;
            ready = false;
            if (calls.isEmpty()) release();
        } finally {
            lock.unlock(lease);
        }
    }

    private void release() {
        runner.close();
        board.markClosed();
        wakeAll(); // The area may be gone by now, so it cannot say who sleeps.
        context.close();
    }

    private long signature(Collective collective, Type type, long count, long postedBytes, int root, int detail) {
        return Signature.of(collective, type, count, postedBytes > Long.BYTES, root, detail, forced);
    }

    private long postedBytes(Call call) {
        return BoardAlgorithm.postedBytes(call.collective, size, call.count * call.type.bytes());
    }

    private static int id(@Nullable Operator op) {
        return op == null ? 0 : op.id();
    }

    private String prefix(Call call) {
        return "rank " + board.rank() + ": " + call.describe();
    }

    private HocketException unusable(HocketException cause) {
        if (cause instanceof RankFailedException lost) {
            return new RankFailedException(lost.process(), String.valueOf(lost.getMessage()));
        }
        return new HocketException(
                "rank %d: the communicator's collectives cannot be used after this failure: %s"
                        .formatted(board.rank(), cause.getMessage()),
                cause);
    }
}
