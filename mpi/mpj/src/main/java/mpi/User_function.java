package mpi;

/// The function of a program's [Op].
public abstract class User_function {
    /// Creates a function.
    public User_function() {}

    /// Sets each of `count` items of `inoutvec` to that of `invec` combined with it. It may get the data in pieces, on
    /// any thread, and must not communicate.
    public abstract void Call(
            Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
            throws MPIException;
}
