package io.hocket.core.engine;

import io.hocket.Request;
import io.hocket.Status;

/// Finishes when one of several requests that has not been reported does.
final class AnyOf extends Operation {
    private final Request[] requests;

    AnyOf(Engine engine, Request[] requests) {
        super(engine);
        this.requests = requests;
    }

    @Override
    protected boolean poll() {
        for (Request request : requests) {
            if (request instanceof Operation member && !member.reported && member.isDone()) {
                succeed(Status.EMPTY);
                return true;
            }
        }
        return false;
    }

    @Override
    void addSleeper(Thread thread) {
        for (Request request : requests) {
            if (request instanceof Operation member && member.engine == engine) member.addSleeper(thread);
        }
    }

    /// A receive from a rank that has left is no error while another request can still finish: it may be cancelled.
    @Override
    protected void checkPeers() {
        Operation doomed = null;
        for (Request request : requests) {
            if (!(request instanceof Operation member) || member.engine != engine || member.isDone()) continue;
            if (!(member instanceof Receive receive && receive.isWaitingInVain())) {
                member.checkPeers();
                return;
            }
            doomed = member;
        }
        if (doomed != null) doomed.checkPeers();
    }

    @Override
    protected void withdraw() {}

    @Override
    protected String describeWait() {
        String any = "for any of " + requests.length + " requests";
        for (Request request : requests) {
            if (request instanceof Operation member && !member.reported)
                return any + ", such as one " + member.describeWait();
        }
        return any;
    }
}
