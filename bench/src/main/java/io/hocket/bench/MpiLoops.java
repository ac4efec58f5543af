package io.hocket.bench;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.LongConsumer;

/// The cases' loops in package `mpi`, on the same memory as a [Workload]'s own: its arrays, or direct buffers.
final class MpiLoops implements LongConsumer {
    private final Workload workload;
    private final Case kind;
    private final int bytes;
    private final Object in;
    private final Object out;
    private final Object[] messages = new Object[Streaming.WINDOW];
    private final Object[] requests = MpiCalls.newRequests(Streaming.WINDOW);

    MpiLoops(Workload workload, Case kind) {
        this.workload = workload;
        this.kind = kind;
        this.bytes = workload.bytes;
        this.in = bufferOf(workload.in.memory);
        this.out = bufferOf(workload.out.memory);
        if (kind != Case.STREAM) return;
        MemorySegment whole = (workload.rank == 0 ? workload.out : workload.in).memory;
        Object buffer = workload.rank == 0 ? out : in;
        Arrays.setAll(
                messages,
                i -> MpiCalls.HAS_OFFSETS
                        ? buffer
                        : whole.asSlice((long) i * bytes).asByteBuffer());
    }

    private static Object bufferOf(MemorySegment memory) {
        return memory.heapBase().orElseGet(memory::asByteBuffer);
    }

    @Override
    public void accept(long steps) {
        try {
            switch (kind) {
                case PINGPONG -> pingPong(steps);
                case STREAM -> stream(steps);
                case BARRIER -> barrier(steps);
                case BCAST -> broadcast(steps);
                case ALLREDUCE -> allReduce(steps);
                case ALLGATHER -> allGather(steps);
                case ALLTOALL -> allToAll(steps);
                case SENDRECV -> sendReceive(steps);
                case REDUCE -> reduce(steps);
                case REDUCESCATTER -> reduceScatter(steps);
                case SCAN -> scan(steps);
                case GATHER -> gather(steps);
                case SCATTER -> scatter(steps);
                case OBJECT, PUT, GET, FETCHADD ->
                    throw new IllegalArgumentException(kind + " is not timed in package mpi");
            }
        } catch (Throwable failure) {
            throw new IllegalStateException(kind + " failed", failure);
        }
    }

    private void pingPong(long steps) throws Throwable {
        if (workload.rank == 0) ping(steps);
        else if (workload.rank == 1) echo(steps);
    }

    private void ping(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) {
            MpiCalls.send(out, bytes, 1, 0);
            MpiCalls.receive(in, bytes, 1, 0);
        }
    }

    private void echo(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) {
            MpiCalls.receive(in, bytes, 0, 0);
            MpiCalls.send(in, bytes, 0, 0);
        }
    }

    private void stream(long steps) throws Throwable {
        boolean sends = workload.rank == 0;
        for (long step = 0; workload.rank <= 1 && step < steps; step++) {
            for (int i = 0; i < messages.length; i++)
                requests[i] = MpiCalls.start(sends, messages[i], i * bytes, bytes, sends ? 1 : 0);
            MpiCalls.waitAll(requests);
            if (sends) MpiCalls.receive(in, 0, 1, 1);
            else MpiCalls.send(in, 0, 0, 1);
        }
    }

    private static void barrier(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) MpiCalls.barrier();
    }

    private void broadcast(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) MpiCalls.broadcast(in, bytes, workload.nextRoot());
    }

    private void allReduce(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) MpiCalls.allReduce(out, in, bytes / Double.BYTES);
    }

    private void allGather(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) MpiCalls.allGather(out, in, bytes);
    }

    private void allToAll(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) MpiCalls.allToAll(out, in, bytes);
    }

    private void sendReceive(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) MpiCalls.sendReceive(out, in, bytes, workload.next, workload.previous);
    }

    private void reduce(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) MpiCalls.reduce(out, in, bytes / Double.BYTES, workload.nextRoot());
    }

    private void reduceScatter(long steps) throws Throwable {
        int[] counts = new int[workload.ranks];
        Arrays.fill(counts, bytes / Double.BYTES);
        for (long i = 0; i < steps; i++) MpiCalls.reduceScatter(out, in, counts);
    }

    private void scan(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) MpiCalls.scan(out, in, bytes / Double.BYTES);
    }

    private void gather(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) MpiCalls.gather(out, in, bytes, workload.nextRoot());
    }

    private void scatter(long steps) throws Throwable {
        for (long i = 0; i < steps; i++) MpiCalls.scatter(out, in, bytes, workload.nextRoot());
    }
}
