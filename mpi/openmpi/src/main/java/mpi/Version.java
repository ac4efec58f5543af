package mpi;

/// The version of the MPI standard.
public final class Version {
    Version() {}

    /// Returns [MPI#VERSION].
    public int getVersion() {
        return MPI.VERSION;
    }

    /// Returns [MPI#SUBVERSION].
    public int getSubVersion() {
        return MPI.SUBVERSION;
    }
}
