package io.hocket.core.engine;

import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.Request;
import io.hocket.Status;
import io.hocket.Type;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Something that finishes as the engine makes progress. All its state is guarded by the engine's lock, except that
/// the outcome may be read once [#isDone] has said so.
public abstract class Operation extends Queued implements Request {
    protected static final Status CANCELLED = new Status(Comm.NO_RANK, Comm.ANY_TAG, 0, Type.BYTE, true);

    protected final Engine engine;
    private boolean done;
    /// Whether the call that began this has returned, so that it depends on others for progress.
    private boolean unattended;
    private boolean manySleepers;
    private @Nullable Thread sleeper;
    private @Nullable Status status;
    private @Nullable HocketException failure;
    boolean reported;
    /// When a waiter first parked for this.
    long parkedNanos;

    protected Operation(Engine engine) {
        this.engine = engine;
    }

    /// Makes progress on what this waits for, and returns whether anything moved.
    protected abstract boolean poll();

    /// Cancels this if that is still possible. The answer may take a peer's reply.
    protected abstract void withdraw();

    /// Fails this if it waits for a rank that has left.
    protected abstract void checkPeers();

    /// Completes a sentence that ends in "waits".
    protected abstract String describeWait();

    /// Returns a word for the sort of wait.
    protected String kind() {
        return "other";
    }

    /// Returns a remark on a message that has come but does not match, or an empty text.
    String describeNearMiss() {
        return "";
    }

    /// Called when no thread will poll this any longer but the progress thread, which peers must then wake.
    protected void onUnwatched() {}

    /// Does the part of finishing that only the caller's own thread can do.
    protected void deliver() {}

    public final boolean isDone() {
        boolean result = done;
        VarHandle.acquireFence();
        return result;
    }

    protected final void succeed(@Nullable Status result) {
        if (status != result) status = result;
        finish();
    }

    protected final void fail(HocketException cause) {
        if (done) return;
        failure = cause;
        finish();
    }

    private void finish() {
        VarHandle.releaseFence();
        done = true;
        if (unattended) {
            unattended = false;
            engine.unattended--;
        }
        if (sleeper != null) {
            if (manySleepers) engine.waiting.wakeAll();
            else LockSupport.unpark(sleeper);
        }
    }

    /// Makes a finished operation ready for another use.
    protected final void reset() {
        done = false;
        manySleepers = false;
        sleeper = null;
        failure = null;
    }

    /// Turns the outcome of a finished operation into a failure.
    final void overrule(HocketException cause) {
        failure = cause;
    }

    /// Leaves this to go on without its caller.
    final void detach() {
        if (done) return;
        unattended = true;
        engine.unattended++;
    }

    void addSleeper(Thread thread) {
        if (sleeper == null) sleeper = thread;
        else if (sleeper != thread) manySleepers = true;
    }

    public final @Nullable HocketException failure() {
        return failure;
    }

    final boolean wasCancelled() {
        return failure == null && status == CANCELLED;
    }

    /// Returns the status of a finished operation, or throws its failure.
    public final Status outcome() {
        rethrowFailure();
        deliver();
        if (status == null) status = describeSuccess();
        return status;
    }

    /// Returns the status of an operation that succeeded without giving one.
    Status describeSuccess() {
        return Status.EMPTY;
    }

    final void rethrowFailure() {
        if (failure == null) return;
        failure.fillInStackTrace(); // It may have been made on another thread, in the middle of other work.
        throw failure;
    }

    @Override
    public final Status await() {
        if (!isDone()) engine.waiting.awaitStarted(this);
        return outcome();
    }

    @Override
    public final boolean test() {
        if (!isDone() && !engine.waiting.test(this)) return false;
        outcome();
        return true;
    }

    @Override
    public void cancel() {
        engine.waiting.withdraw(this);
    }
}
