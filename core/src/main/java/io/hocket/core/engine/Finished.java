package io.hocket.core.engine;

import io.hocket.Request;
import io.hocket.Status;

/// A request that finished within the call that started it.
final class Finished implements Request {
    private final Status status;
    boolean reported;

    Finished(Status status) {
        this.status = status;
    }

    @Override
    public Status await() {
        return status;
    }

    @Override
    public boolean test() {
        return true;
    }

    @Override
    public void cancel() {}
}
