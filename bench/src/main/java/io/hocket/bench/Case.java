package io.hocket.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/// The benchmark cases, with the names and sizes that they have in `mpi-baseline.c`. Those without usual sizes run
/// only in a sweep, or when a size is given.
enum Case {
    PINGPONG(8, 1024, 65536, 1 << 20, 16 << 20),
    STREAM(8, 1024, 65536, 1 << 20),
    SENDRECV,
    OBJECT,
    BARRIER(0),
    BCAST(8, 65536, 4 << 20),
    REDUCE,
    ALLREDUCE(8, 1024, 65536, 4 << 20),
    REDUCESCATTER,
    SCAN,
    GATHER,
    SCATTER,
    ALLGATHER(8, 65536),
    ALLTOALL(8, 65536),
    PUT(8, 65536, 1 << 20),
    GET,
    FETCHADD(8);

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    final List<Integer> usualSizes;

    Case(Integer... usualSizes) {
        this.usualSizes = List.of(usualSizes);
    }

    static Case named(String name) {
        for (Case kind : values()) {
            if (kind.toString().equals(name)) return kind;
        }
        throw new IllegalArgumentException(
                "there is no case '%s'; the cases are %s".formatted(name, Arrays.toString(values())));
    }

    int operationsPerStep() {
        return switch (this) {
            case PINGPONG, OBJECT -> 2;
            case STREAM -> Streaming.WINDOW;
            default -> 1;
        };
    }

    /// Returns whether only ranks 0 and 1 take part.
    boolean isForPair() {
        return this == PINGPONG || this == STREAM || this == OBJECT || usesWindow();
    }

    boolean usesWindow() {
        return this == PUT || this == GET || this == FETCHADD;
    }

    boolean addsDoubles() {
        return this == REDUCE || this == ALLREDUCE || this == REDUCESCATTER || this == SCAN;
    }

    boolean hasOneSize() {
        return this == BARRIER || this == FETCHADD;
    }

    /// Returns how many messages each of the two buffers has room for.
    int blocks(int ranks) {
        return switch (this) {
            case STREAM -> Streaming.WINDOW;
            case REDUCESCATTER, GATHER, SCATTER, ALLGATHER, ALLTOALL -> ranks;
            default -> 1;
        };
    }

    Workload workload(Fixture fixture) {
        return switch (this) {
            case PINGPONG -> new PingPong(fixture);
            case STREAM -> new Streaming(fixture);
            case SENDRECV -> new SendReceive(fixture);
            case OBJECT -> new ObjectPingPong(fixture);
            case BARRIER -> new Barrier(fixture);
            case BCAST -> new Broadcast(fixture);
            case REDUCE -> new Reduce(fixture);
            case ALLREDUCE -> new AllReduce(fixture);
            case REDUCESCATTER -> new ReduceScatter(fixture);
            case SCAN -> new Scan(fixture);
            case GATHER -> new Gather(fixture);
            case SCATTER -> new Scatter(fixture);
            case ALLGATHER -> new AllGather(fixture);
            case ALLTOALL -> new AllToAll(fixture);
            case PUT -> new Put(fixture);
            case GET -> new Get(fixture);
            case FETCHADD -> new FetchAndAdd(fixture);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
