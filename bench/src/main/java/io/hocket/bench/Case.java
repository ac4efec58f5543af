package io.hocket.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/// The benchmark cases, with the names and sizes that they have in `mpi-baseline.c`.
enum Case {
    PINGPONG(2, 8, 1024, 65536, 1 << 20, 16 << 20),
    STREAM(Streaming.WINDOW, 8, 1024, 65536, 1 << 20),
    BARRIER(1, 0),
    BCAST(1, 8, 65536, 4 << 20),
    ALLREDUCE(1, 8, 1024, 65536, 4 << 20),
    ALLGATHER(1, 8, 65536),
    ALLTOALL(1, 8, 65536),
    PUT(1, 8, 65536, 1 << 20),
    FETCHADD(1, 8);

    final int operationsPerStep;

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    final List<Integer> usualSizes;

    Case(int operationsPerStep, Integer... usualSizes) {
        this.operationsPerStep = operationsPerStep;
        this.usualSizes = List.of(usualSizes);
    }

    static Case named(String name) {
        for (Case kind : values()) {
            if (kind.toString().equals(name)) return kind;
        }
        throw new IllegalArgumentException(
                "there is no case '%s'; the cases are %s".formatted(name, Arrays.toString(values())));
    }

    int fewestRanks() {
        return this == PINGPONG || this == STREAM || usesWindow() ? 2 : 1;
    }

    boolean usesWindow() {
        return this == PUT || this == FETCHADD;
    }

    /// Returns how many messages each of the two buffers has room for.
    int blocks(int ranks) {
        return this == STREAM ? Streaming.WINDOW : ranks;
    }

    Workload workload(Fixture fixture) {
        return switch (this) {
            case PINGPONG -> new PingPong(fixture);
            case STREAM -> new Streaming(fixture);
            case BARRIER -> new Barrier(fixture);
            case BCAST -> new Broadcast(fixture);
            case ALLREDUCE -> new AllReduce(fixture);
            case ALLGATHER -> new AllGather(fixture);
            case ALLTOALL -> new AllToAll(fixture);
            case PUT -> new Put(fixture);
            case FETCHADD -> new FetchAndAdd(fixture);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
