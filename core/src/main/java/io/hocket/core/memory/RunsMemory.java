package io.hocket.core.memory;

/// Elements in [Runs]: the shape of an MPI datatype.
final class RunsMemory extends ViewMemory {
    private final Runs runs;
    private final long originBytes;
    /// How much of the runs a slice leaves out at the front.
    private final long skippedBytes;

    RunsMemory(Memory parent, Runs runs, long originBytes, long skippedBytes, long count) {
        super(parent, count);
        this.runs = runs;
        this.originBytes = originBytes;
        this.skippedBytes = skippedBytes;
    }

    @Override
    boolean isAscending() {
        return false;
    }

    @Override
    long inParent(long at) {
        return originBytes + runs.locate(skippedBytes + at);
    }

    @Override
    long adjacentBytes(long at) {
        return runs.adjacentBytes(skippedBytes + at);
    }

    @Override
    void copyRuns(long at, Memory other, long otherAt, long length, boolean inward) {
        runs.forEach(
                skippedBytes + at,
                length,
                (place, done, run) -> copyRun(originBytes + place, other, otherAt + done, run, inward));
    }

    @Override
    Memory withParent(Memory other) {
        return new RunsMemory(other, runs, originBytes, skippedBytes, count);
    }

    @Override
    Memory part(long from, long length) {
        return new RunsMemory(parent, runs, originBytes, skippedBytes + from * type.bytes(), length);
    }
}
