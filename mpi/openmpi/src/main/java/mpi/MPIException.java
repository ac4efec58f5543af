package mpi;

import org.jspecify.annotations.Nullable;

/// A call that failed while its error handler was [MPI#ERRORS_RETURN], or while MPI was not running.
public final class MPIException extends Exception {
    private final int errorClass;

    /// Creates an exception of no error class.
    public MPIException(String message) {
        this(0, message, null);
    }

    /// Creates an exception of no error class.
    public MPIException(Throwable cause) {
        this(0, String.valueOf(cause), cause);
    }

    MPIException(int errorClass, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    /// Returns the same as [#getErrorClass].
    public int getErrorCode() {
        return errorClass;
    }

    /// Returns one of the `ERR_` constants of [MPI].
    public int getErrorClass() {
        return errorClass;
    }

    /// Returns this for a method that cannot declare it.
    IllegalStateException unchecked() {
        return new IllegalStateException(getMessage(), this);
    }
}
