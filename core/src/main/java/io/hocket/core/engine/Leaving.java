package io.hocket.core.engine;

/// Stands for the wait of a rank that is leaving, so that it shows like any other. It never finishes.
final class Leaving extends Operation {
    Leaving(Engine engine) {
        super(engine);
        parkedNanos = System.nanoTime();
    }

    @Override
    protected boolean poll() {
        return false;
    }

    @Override
    protected void withdraw() {}

    @Override
    protected void checkPeers() {}

    @Override
    protected String describeWait() {
        return "to leave the job, until the sends and collectives that it has started have finished";
    }
}
