package mpi;

/// What a failed call is to do. As in MPJ Express, it throws [MPIException] whichever is set.
public class Errhandler {
    Errhandler() {}
}
