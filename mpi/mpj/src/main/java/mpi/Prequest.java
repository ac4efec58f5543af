package mpi;

import io.hocket.mpi.Data;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A send or a receive that can be started again and again.
public class Prequest extends Request {
    private final Supplier<io.hocket.Request> starter;

    Prequest(Supplier<io.hocket.Request> starter, @Nullable Data into) {
        super(null, into);
        this.starter = starter;
    }

    /// Starts the call, which must not be active.
    public void Start() throws MPIException {
        if (active != null && Test() == null) throw new MPIException("the request is still active");
        active = MPIException.around(starter);
    }

    /// Starts each of the calls, in order.
    public static void Startall(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) request.Start();
    }
}
