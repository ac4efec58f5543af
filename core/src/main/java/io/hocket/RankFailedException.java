package io.hocket;

/// A call depended on a rank that has died or has left the job.
public final class RankFailedException extends HocketException {
    private final int rank;

    /// Creates an exception for the loss of `rank`, counted in the world.
    public RankFailedException(int rank, String message) {
        super(message);
        this.rank = rank;
    }

    /// Returns the lost process's rank in the world.
    public int rank() {
        return rank;
    }
}
