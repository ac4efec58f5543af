package xdev;

/// A superclass of `mpi.MPIException`.
public class XDevException extends RuntimeException {
    /// Creates an exception with no message.
    public XDevException() {}

    /// Creates an exception with a message.
    public XDevException(String message) {
        super(message);
    }

    /// Creates an exception with a cause.
    public XDevException(Throwable cause) {
        super(cause);
    }
}
