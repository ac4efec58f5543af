package mpi;

/// A handle that the program frees.
public interface Freeable {
    /// Makes the handle null. Calls that were started with it go on.
    void free() throws MPIException;
}
