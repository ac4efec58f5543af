package io.hocket;

/// Names a process among all jobs.
///
/// @param job the job's id
/// @param rank the process's rank in that job's world
public record ProcessName(long job, int rank) {
    @Override
    public String toString() {
        return Long.toHexString(job) + "." + rank;
    }
}
