package io.hocket.runtime.window;

import io.hocket.HocketException;
import io.hocket.Status;
import io.hocket.Type;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.EngineLock.Lease;
import io.hocket.core.engine.Operation;
import io.hocket.core.engine.Receive;
import io.hocket.core.memory.Native;
import org.jspecify.annotations.Nullable;

/// A wait for the lock of one rank's part. It sleeps in the engine and sends nothing meanwhile, so that it shows in
/// `hocket ps` and in the search for deadlocks.
final class LockWait extends Operation implements Engine.Task {

    private final Context context;
    private final int owner;
    private final boolean exclusive;
    /// The lock, on this host; or else the owner's word that it is worth asking again.
    private final @Nullable Guard guard;

    private @Nullable Receive freed;
    private boolean asleep;

    LockWait(Engine engine, Context context, int owner, @Nullable Guard guard, boolean exclusive) {
        super(engine);
        this.context = context;
        this.owner = owner;
        this.guard = guard;
        this.exclusive = exclusive;
    }

    /// Gives up a lock, and wakes the ranks of this host if one sleeps for it.
    static void unlock(Context context, Guard guard, boolean exclusive) {
        if (!guard.unlock(exclusive)) return;
        for (int member = 0; member < context.size(); member++) {
            if (!context.link(member).isRemote()) context.link(member).wake();
        }
    }

    /// Returns with the lock if it is on this host, and otherwise once the owner that refused it has seen it free.
    void run() {
        Lease lease = engine.lock.lock();
        try {
            context.checkOpen();
            if (guard == null) {
                // This stays posted if the wait fails, since each refusal is followed by one such message.
                freed = new Receive(engine).prepare(context, owner, Order.FREED_TAG, Native.MEMORY, 0, 0, Type.BYTE);
                freed.start();
            }
            engine.addTask(this);
        } finally {
            engine.lock.unlock(lease);
        }
        engine.waiting.awaitBlocking(this);
        outcome();
    }

    @Override
    public boolean advance() {
        if (isDone()) return false;
        if (context.isClosed()) return end(context.closedError());
        if (freed != null) return freed.isDone() && end(freed.failure());
        if (guard != null && asleep) guard.askToBeWoken();
        return guard != null && guard.tryLock(exclusive) && end(null);
    }

    private boolean end(@Nullable HocketException failure) {
        engine.removeTask(this);
        if (failure == null) succeed(Status.EMPTY);
        else fail(failure);
        return true;
    }

    @Override
    protected boolean poll() {
        return advance();
    }

    @Override
    protected void onUnwatched() {
        asleep = true;
    }

    @Override
    protected void withdraw() {
        engine.removeTask(this);
        succeed(CANCELLED);
    }

    /// The lock does not say who holds it, so any death ends the wait.
    @Override
    public void checkPeers() {
        if (advance()) return;
        HocketException loss = context.loss();
        if (loss == null && guard == null) loss = context.silence(owner);
        if (loss != null) end(loss);
    }

    @Override
    protected String describeWait() {
        return "for a window's lock at " + context.describe(owner);
    }
}
