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
import io.hocket.core.reduce.Operator;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Takes a communicator's collective calls through their stages, one call after another, under the engine's lock.
///
/// Every call begins with a meeting at the [Venue]. A small call ends there, and a larger one goes on to a plan.
final class CallQueue implements Engine.Task {
    private enum Stage {
        NOT_POSTED,
        MEETING,
        PLAN,
        /// The call has failed, but a peer may still write its output.
        DRAINING
    }

    private final Engine engine;
    private final EngineLock lock;
    private final Context context;
    private final Venue venue;
    private final @Nullable BoardVenue board;
    private final Plans plans;
    private final PlanRunner runner;
    private final int size;

    private final ArrayDeque<Call> calls = new ArrayDeque<>();
    private final OwedResults owed = new OwedResults();
    private @Nullable Call spare;
    private Stage stage = Stage.NOT_POSTED;

    private boolean closing;
    /// How many calls have been made.
    long made;
    /// Whether a new call may go straight to the board.
    private boolean ready = true;

    private @Nullable HocketException broken;

    CallQueue(Engine engine, Venue venue) {
        this.engine = engine;
        this.lock = engine.lock;
        this.context = venue.context;
        this.venue = venue;
        this.board = venue instanceof BoardVenue local ? local : null;
        this.size = context.size();
        this.plans = new Plans(venue);
        this.runner = new PlanRunner(engine, context, venue.folder);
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
        long postedBytes = BoardAlgorithm.postedBytes(collective, size, count * type.bytes());
        Call call;
        Lease lease = lock.lock();
        try {
            if (blocking && ready && board != null && postedBytes <= board.limitBytes && !context.isClosed()) {
                try {
                    if (board.callDirectly(
                            engine.spinsUnderLock(), collective, in, out, op, root, type, count, postedBytes)) {
                        made++;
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
            throw new HocketException(venue.prefix(call)
                    + " uses the confined output of a started call that has not been awaited. Await that first");
        }
        if (blocking) call.lendSpans();
        else call.mirrorSpans(owed);
        if (calls.isEmpty()) engine.addTask(this);
        calls.add(call);
        call.blocking = blocking;
        made++;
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
        String prefix = venue.prefix(call);
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof HocketException own && message.startsWith(prefix)) return own;
        String reason = call.hasClosedSpan() ? ", because one of its spans has been closed" : ": " + message;
        return new HocketException(prefix + " failed" + reason, failure);
    }

    /// Moves the first call on by a stage, and returns false if it has to wait.
    private boolean step(Call call) {
        if (stage == Stage.NOT_POSTED) {
            venue.begin(call);
            stage = Stage.MEETING;
        } else if (stage == Stage.PLAN) {
            boolean finished = runner.advance(call);
            venue.checkNotBroken(call); // Also when finished: a rank that gave up may have changed data that was read.
            if (!finished) return false;
            finish(null);
        } else if (stage == Stage.DRAINING) {
            if (!runner.drain()) return false;
            HocketException cause = Objects.requireNonNull(broken);
            finish(cause);
            while (!calls.isEmpty()) finish(unusable(cause));
        } else {
            Venue.Result result = venue.step(call);
            if (result == Venue.Result.WAITING) return false;
            if (result == Venue.Result.AGREED) beginPlan(call);
            if (result == Venue.Result.FINISHED) finish(venue.takeVerdict());
        }
        return true;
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
        venue.setAsleep(false);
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

    /// Fails every call, here and on the other ranks, which may be waiting for this one's part.
    private void giveUp(HocketException cause) {
        venue.markBroken(cause);
        failAll(cause);
    }

    /// Does the same for a call that went straight to the board, so that the outcome does not depend on timing.
    private HocketException giveUpUnqueued(Call call, RuntimeException failure) {
        broken = explain(call, failure);
        venue.markBroken(broken);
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
            made--;
            call.endCancelled();
        } else if (stage == Stage.MEETING && venue.awaitsCallers()) {
            giveUp(new HocketException(venue.prefix(call) + " was interrupted", new InterruptedException()));
        }
    }

    @Override
    public void checkPeers() {
        advance();
        int awaited = awaited();
        HocketException silence = awaited == Venue.NOBODY ? null : context.silence(awaited);
        if (silence == null) return;
        venue.markDeserted(silence);
        failAll(silence);
    }

    private int awaited() {
        return calls.isEmpty() || stage != Stage.MEETING ? Venue.NOBODY : venue.awaited();
    }

    String describeAwaited() {
        int awaited = awaited();
        return awaited == Venue.NOBODY ? "" : ", for " + context.describe(awaited);
    }

    boolean isBroken() {
        Lease lease = lock.lock();
        try {
            return broken != null;
        } finally {
            lock.unlock(lease);
        }
    }

    void askToBeWoken() {
        if (!calls.isEmpty()) venue.setAsleep(true);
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
        venue.close();
        context.close();
    }

    private HocketException unusable(HocketException cause) {
        if (cause instanceof RankFailedException lost) {
            return new RankFailedException(lost.process(), String.valueOf(lost.getMessage()));
        }
        return new HocketException(
                "rank %d: the communicator's collectives cannot be used after this failure: %s"
                        .formatted(context.rank(), cause.getMessage()),
                cause);
    }
}
