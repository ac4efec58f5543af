package io.hocket;

/// A call depended on a process that has died, has left its job or has disconnected.
public final class RankFailedException extends HocketException {
    private final long job;
    private final int rank;

    /// Creates an exception for the loss of `process`.
    public RankFailedException(ProcessName process, String message) {
        super(message);
        this.job = process.job();
        this.rank = process.rank();
    }

    /// Returns the lost process, which may belong to another job.
    public ProcessName process() {
        return new ProcessName(job, rank);
    }

    /// Returns the lost process's rank in its own world.
    public int rank() {
        return rank;
    }
}
