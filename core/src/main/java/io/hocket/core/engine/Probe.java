package io.hocket.core.engine;

import io.hocket.HocketException;

/// A wait for an unexpected message.
final class Probe extends Operation {
    private final Context context;

    Probe(Engine engine, Context context, int source, int tag) {
        super(engine);
        this.context = context;
        this.source = source;
        this.tag = tag;
    }

    void found(Message message) {
        context.probes.remove(this);
        succeed(engine.statuses.of(message.source, message.tag, message.bytes, message.type));
    }

    void closed() {
        end(new HocketException("rank " + context.rank + ": the communicator was closed during a probe"));
    }

    private void end(HocketException cause) {
        context.probes.remove(this);
        fail(cause);
    }

    @Override
    protected boolean poll() {
        return engine.attend();
    }

    @Override
    protected void withdraw() {
        context.probes.remove(this);
        succeed(CANCELLED);
    }

    @Override
    protected void checkPeers() {
        HocketException silence = context.silence(source);
        if (silence != null) end(silence);
    }

    @Override
    protected String describeWait() {
        return "in a probe for " + context.describe(source, tag);
    }

    @Override
    protected String kind() {
        return "receive";
    }

    @Override
    String describeNearMiss() {
        return context.describeFirstUnexpected();
    }
}
