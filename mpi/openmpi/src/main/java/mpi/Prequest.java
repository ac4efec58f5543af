package mpi;

import io.hocket.HocketException;
import io.hocket.mpi.ErrorClass;
import io.hocket.mpi.Waits;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A send or a receive that can be started again and again.
public final class Prequest extends Request {
    private final Errhandler handler;
    private @Nullable Supplier<io.hocket.Request> starter;

    Prequest(Supplier<io.hocket.Request> starter, Errhandler errhandler) {
        super(null, errhandler);
        this.starter = starter;
        this.handler = errhandler;
    }

    /// Starts the call, which must not be active.
    public void start() throws MPIException {
        try {
            if (starter == null) throw ErrorClass.REQUEST.error("the request has been freed");
            if (active != null && !Waits.isDone(active)) throw ErrorClass.REQUEST.error("the request is still active");
            active = starter.get();
        } catch (HocketException e) {
            throw handler.raise(e);
        }
    }

    /// Starts each of the calls, in order.
    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) request.start();
    }

    @Override
    boolean canRestart() {
        return starter != null;
    }

    @Override
    public void free() throws MPIException {
        starter = null;
        super.free();
    }
}
