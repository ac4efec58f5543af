package io.hocket.core.engine;

import io.hocket.Comm;
import io.hocket.core.engine.EngineLock.Lease;

/// Answers the messages of one tag on a context, on whichever thread makes progress, so that it works while the
/// application computes. It costs nothing while no such message waits.
public abstract class Service implements Engine.Task {
    protected static final int NOBODY = -1;

    protected final Engine engine;
    protected final Context context;
    private final int tag;
    private boolean awake;

    protected Service(Engine engine, Context context, int tag) {
        this.engine = engine;
        this.context = context;
        this.tag = tag;
    }

    /// Starts to serve. No message with the tag may have been sent yet.
    public final void install() {
        Lease lease = engine.lock.lock();
        try {
            context.service = this;
        } finally {
            engine.lock.unlock(lease);
        }
    }

    /// Does what can be done without waiting, with the engine's lock held, and returns whether anything moved.
    protected abstract boolean serve();

    /// Returns whether a message has been taken but not yet dealt with.
    protected abstract boolean isBusy();

    /// Returns the sender of the earliest message that waits, or [#NOBODY].
    protected final int nextCaller() {
        Message message = context.unexpected.find(Comm.ANY_SOURCE, tag);
        return message == null ? NOBODY : message.source;
    }

    final void onMessage(int messageTag) {
        if (awake || messageTag != tag) return;
        awake = true;
        engine.unattended++;
        engine.addTask(this);
    }

    @Override
    public final boolean advance() {
        boolean moved = !context.closed && serve();
        if (context.closed || (!isBusy() && nextCaller() == NOBODY)) {
            awake = false;
            engine.unattended--;
            engine.removeTask(this);
        }
        return moved;
    }
}
