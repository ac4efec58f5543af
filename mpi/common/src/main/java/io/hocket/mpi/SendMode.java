package io.hocket.mpi;

/// MPI's send modes. A ready send is a standard one.
public enum SendMode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED
}
