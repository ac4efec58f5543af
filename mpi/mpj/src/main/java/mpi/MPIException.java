package mpi;

import io.hocket.HocketException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A call that failed.
public class MPIException extends mpjdev.MPJDevException {
    /// Creates an exception with no message.
    public MPIException() {}

    /// Creates an exception with a message.
    public MPIException(String message) {
        super(message);
    }

    /// Creates an exception with a cause.
    public MPIException(Throwable cause) {
        super(cause);
    }

    static <T extends @Nullable Object> T around(Supplier<T> action) {
        try {
            return action.get();
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }
}
