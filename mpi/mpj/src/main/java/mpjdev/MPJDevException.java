package mpjdev;

/// A superclass of `mpi.MPIException`.
public class MPJDevException extends xdev.XDevException {
    /// Creates an exception with no message.
    public MPJDevException() {}

    /// Creates an exception with a message.
    public MPJDevException(String message) {
        super(message);
    }

    /// Creates an exception with a cause.
    public MPJDevException(Throwable cause) {
        super(cause);
    }
}
