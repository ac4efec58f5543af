package mpi;

import io.hocket.HocketException;
import io.hocket.mpi.ErrorClass;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What a failed call does: it ends the job, with the error's class as the exit status, or throws [MPIException].
public final class Errhandler {
    static final Errhandler FATAL = new Errhandler(true);
    static final Errhandler ABORT = new Errhandler(true);
    static final Errhandler RETURN = new Errhandler(false);

    private final boolean fatal;

    private Errhandler(boolean fatal) {
        this.fatal = fatal;
    }

    /// Returns the handler of calls that have no communicator, window or file.
    static Errhandler general() {
        return MPI.COMM_WORLD.errhandler;
    }

    MPIException raise(HocketException failure) {
        return raise(failure, ErrorClass.OTHER);
    }

    MPIException raise(HocketException failure, ErrorClass otherwise) {
        ErrorClass kind = ErrorClass.of(failure, otherwise);
        String name = "MPI_ERR_" + kind;
        if (fatal && Library.isRunning()) {
            Library.get()
                    .session
                    .abort(kind.code(), name + " ends the job. To catch it, set MPI.ERRORS_RETURN", failure);
        }
        return new MPIException(kind.code(), name + ": " + failure.getMessage(), failure);
    }

    /// Acts on an error that the program reports itself.
    void invoke(int code) throws MPIException {
        if (fatal)
            run(() -> Library.get().session.abort(code, "the program called a fatal error handler with " + code, null));
    }

    void run(Runnable action) throws MPIException {
        try {
            action.run();
        } catch (HocketException e) {
            throw raise(e);
        }
    }

    <T extends @Nullable Object> T call(Supplier<T> action) throws MPIException {
        return call(ErrorClass.OTHER, action);
    }

    <T extends @Nullable Object> T call(ErrorClass otherwise, Supplier<T> action) throws MPIException {
        try {
            return action.get();
        } catch (HocketException e) {
            throw raise(e, otherwise);
        }
    }
}
