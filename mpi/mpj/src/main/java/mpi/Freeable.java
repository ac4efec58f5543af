package mpi;

/// A handle that the program may free.
public interface Freeable {
    /// Does nothing, because the garbage collector frees the handle.
    void free() throws MPIException;
}
