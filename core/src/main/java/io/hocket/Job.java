package io.hocket;

/// This process's membership of a job.
public interface Job extends AutoCloseable {
    /// Returns the communicator of all the job's ranks.
    Comm world();

    /// Returns the table of the processes that this one knows.
    ProcessTable processes();

    /// Returns the store through which ranks publish small attributes to each other.
    Modex modex();

    /// Makes this rank send and receive objects whose class is exactly `type` with `codec`. Every rank that handles
    /// such objects registers its own.
    <T> void registerCodec(Class<T> type, Codec<T> codec);

    /// Leaves the job, waiting for the other ranks to do so. Closes its communicators and shared spans. May be
    /// repeated.
    @Override
    void close();
}
