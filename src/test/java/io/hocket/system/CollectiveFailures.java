package io.hocket.system;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;

/// Makes collectives of two ranks fail after they have begun.
final class CollectiveFailures {
    private static final int LARGE = 100_000;

    private CollectiveFailures() {}

    static void check(Comm world) throws Exception {
        for (int count : new int[] {1, LARGE}) {
            for (int late = 0; late < 2; late++) anOperationThatThrowsAlwaysBreaks(world.duplicate(), count, late);
        }
        aClosedSpanIsReportedWithItsCollective(world.duplicate());
        aConfinedOutputBelongsToItsRequest(world.duplicate());
        aPausedPeerWritesNothingAfterTheFailure(world);
        System.setProperty("hocket.collectives.algorithm", "board");
        aStreamEndsWhenOneRankGivesUp(world.duplicate());
        world.barrier();
    }

    private static void anOperationThatThrowsAlwaysBreaks(Comm comm, int count, int late) {
        Op op = Op.ofLongs("bad", true, (_, _) -> {
            throw new ArithmeticException("overflow");
        });
        Runnable reduce = () -> comm.reduce(longs(count), longs(count), op, 0);
        if (comm.rank() == late) pause(100);
        if (comm.rank() == 0) {
            assertFails(reduce, "reduce of " + count, "overflow");
            assertFails(comm::barrier, "cannot be used");
        } else {
            assertFails(
                    () -> {
                        reduce.run();
                        comm.barrier();
                    },
                    "rank 0 gave up");
        }
    }

    private static void aStreamEndsWhenOneRankGivesUp(Comm comm) {
        long[] terms = new long[LARGE];
        terms[LARGE / 2] = Long.MAX_VALUE;
        Op op = Op.ofLongs("exact sum", true, Math::addExact);
        assertFails(() -> comm.allReduce(Span.of(terms), longs(LARGE), op), "allReduce of " + LARGE);
        assertFails(comm::barrier, "cannot be used");
    }

    private static void aClosedSpanIsReportedWithItsCollective(Comm comm) {
        SharedSpan span = comm.allocate(Type.LONG, LARGE);
        if (comm.rank() == 1) comm.receive(longs(0), 0, 0);
        Request request = comm.startAllReduce(span, span, Op.SUM);
        if (comm.rank() == 0) {
            span.close();
            comm.send(longs(0), 1, 0);
        }
        assertFails(request::await, "allReduce of " + LARGE, comm.rank() == 0 ? "spans has been closed" : "rank 0");
    }

    private static void aConfinedOutputBelongsToItsRequest(Comm comm) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocateFrom(JAVA_LONG, comm.rank() + 1, 5);
            Span span = Span.of(memory, Type.LONG).slice(0, 1);
            Span neighbour = Span.of(memory, Type.LONG).slice(1, 1);
            Request first = comm.startAllReduce(span, span, Op.SUM);
            assertFails(() -> comm.startAllReduce(span, span, Op.SUM), "has not been awaited");
            comm.allReduce(neighbour, neighbour, Op.SUM);
            assertFails(() -> comm.allReduce(span, longs(1), Op.SUM), "has not been awaited");
            first.await();
            comm.allReduce(span, span, Op.SUM);
            assertThat(memory.toArray(JAVA_LONG)).containsExactly(6, 10);
        }
    }

    /// Slow operations hold up each rank's engine, as a pause for garbage collection would. Rank 0 tells rank 1 where
    /// to write, and fails before rank 1 has read that.
    private static void aPausedPeerWritesNothingAfterTheFailure(Comm world) {
        Comm comm = world.duplicate();
        Comm pausesFirst = world.duplicate();
        Comm pausesSecond = world.duplicate();
        int count = 20_000;
        SharedSpan out = world.allocate(Type.LONG, 2L * count);
        world.duplicate().allGather(longs(count), out);
        if (world.rank() == 0) {
            Arena arena = Arena.ofShared();
            Request other = pausesSecond.startReduce(longs(1), null, slow(0), 1);
            Request request = comm.startAllGather(Span.of(arena.allocate(JAVA_LONG, count), Type.LONG), out);
            arena.close();
            pause(50);
            pausesFirst.reduce(longs(1), longs(1), slow(500), 0);
            world.tryProbe(1, 0);
            assertFails(request::await, "allGather");
            out.memory().fill((byte) 0);
            other.await();
        } else {
            long[] in = new long[count];
            Arrays.fill(in, 42);
            Request other = pausesFirst.startReduce(longs(1), null, slow(0), 0);
            pause(250);
            Request request = comm.startAllGather(Span.of(in), longs(2 * count));
            pausesSecond.reduce(longs(1), longs(1), slow(1200), 1);
            assertFails(request::await, "allGather");
            other.await();
        }
        world.barrier();
        pause(100);
        assertThat(out.memory().toArray(JAVA_LONG)).containsOnly(0);
    }

    private static Op slow(int millis) {
        return Op.ofLongs("slow", true, (left, _) -> {
            pause(millis);
            return left;
        });
    }

    private static void pause(int millis) {
        try {
            Thread.sleep(Duration.ofMillis(millis));
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Span longs(int count) {
        return Span.of(new long[count]);
    }

    private static void assertFails(Runnable call, String... words) {
        assertThatExceptionOfType(HocketException.class).isThrownBy(call::run).withMessageContainingAll(words);
    }
}
