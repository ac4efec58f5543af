package io.hocket.system;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.HocketException;
import io.hocket.Job;
import io.hocket.RankFailedException;
import io.hocket.Request;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Mistakes are exceptions that name ranks and values, and leave the communicator usable.
@Overlaps
class MessageErrorsTest extends MessageChecks {
    MessageErrorsTest() {
        super(2);
    }

    private static void assertUsable(Comm world) {
        int peer = 1 - world.rank();
        for (int count : List.of(1, 100_000)) {
            long[] data = pattern(count, world.rank());
            world.sendReceive(Span.of(data), peer, 77, Span.of(data), peer, Comm.ANY_TAG);
            assertPattern(data, peer);
        }
    }

    @Check
    void wrongTypeIsRefusedAndDiscarded(Comm world) {
        for (int count : COUNTS.subList(1, COUNTS.size())) {
            if (world.rank() == 0) {
                sendPattern(world, count, 1, 41);
            } else {
                double[] data = new double[count];
                assertRefused(() -> world.receive(Span.of(data), 0, 41), "rank 0", "rank 1", "longs?", "doubles?");
                assertThat(Arrays.mismatch(data, new double[count])).isEqualTo(-1);
            }
            assertUsable(world);
        }
    }

    @Check
    void truncationIsRefusedAndDiscarded(Comm world) {
        for (int count : COUNTS.subList(1, COUNTS.size())) {
            if (world.rank() == 0) {
                sendPattern(world, count, 1, 41);
            } else {
                long[] data = new long[count - 1];
                assertRefused(
                        () -> world.receive(Span.of(data), 0, 41),
                        "rank 0",
                        "rank 1",
                        count + "|" + 8 * count,
                        data.length + "|" + 8 * data.length);
                assertThat(Arrays.mismatch(data, new long[count - 1])).isEqualTo(-1);
            }
            assertUsable(world);
        }
    }

    @Check
    void startedReceiveFailsEachTimeItIsAskedAndAfterTheOthers(Comm world) {
        if (world.rank() == 0) {
            sendPattern(world, 9, 1, 1);
            sendPattern(world, LARGE, 1, 2);
        } else {
            long[] data = new long[LARGE];
            Request bad = world.startReceive(Span.of(new long[8]), 0, 1);
            Request good = world.startReceive(Span.of(data), 0, 2);
            assertRefused(() -> Request.awaitAll(bad, good), "9|72");
            assertPattern(data, 2);
            assertRefused(bad::await, "9|72");
            assertRefused(bad::test, "9|72");
            assertRefused(() -> Request.testAll(bad, good), "9|72");
        }
        assertUsable(world);
    }

    @Check
    void badRankIsRefused(Comm world) {
        Span span = Span.of(new long[1]);
        for (int rank : new int[] {2, 57, -3, Integer.MIN_VALUE}) {
            assertAllRefuse(world, rank, sends(world, span, true));
            assertAllRefuse(world, rank, receives(world, span, true));
        }
        assertAllRefuse(world, Comm.ANY_SOURCE, sends(world, span, true));
        assertUsable(world);
    }

    @Check
    void badTagIsRefused(Comm world) {
        Span span = Span.of(new long[1]);
        for (int tag : new int[] {-2, -57, Integer.MIN_VALUE}) {
            assertAllRefuse(world, tag, sends(world, span, false));
            assertAllRefuse(world, tag, receives(world, span, false));
        }
        assertAllRefuse(world, Comm.ANY_TAG, sends(world, span, false));
        assertUsable(world);
    }

    private static void assertAllRefuse(Comm world, int value, List<IntConsumer> calls) {
        for (IntConsumer call : calls) assertRefused(() -> call.accept(value), "rank " + world.rank(), "" + value);
    }

    private interface Call {
        void make(int rank, int tag);
    }

    private static List<IntConsumer> sends(Comm world, Span span, boolean varyRank) {
        return varying(
                world,
                varyRank,
                (to, tag) -> world.send(span, to, tag),
                (to, tag) -> world.sendSynchronous(span, to, tag),
                (to, tag) -> world.startSend(span, to, tag),
                (to, tag) -> world.startSendSynchronous(span, to, tag),
                (to, tag) -> world.sendObject("text", to, tag),
                (to, tag) -> world.sendReceive(span, to, tag, Span.of(new long[1]), 1 - world.rank(), 77));
    }

    private static List<IntConsumer> receives(Comm world, Span span, boolean varyRank) {
        return varying(
                world,
                varyRank,
                (from, tag) -> world.receive(span, from, tag),
                (from, tag) -> world.startReceive(span, from, tag),
                world::probe,
                world::tryProbe,
                (from, tag) -> world.receiveObject(String.class, from, tag),
                (from, tag) -> world.sendReceive(NOTHING, 1 - world.rank(), 0, span, from, tag));
    }

    private static List<IntConsumer> varying(Comm world, boolean varyRank, Call... calls) {
        return Arrays.stream(calls)
                .<IntConsumer>map(call -> value -> call.make(varyRank ? value : 1 - world.rank(), varyRank ? 0 : value))
                .toList();
    }

    @Check
    void objectOfAnotherKindIsRefused(Comm world) {
        if (world.rank() == 0) {
            world.sendObject("text", 1, 1);
            world.sendObject("text", 1, 2);
            sendPattern(world, 3, 1, 3);
            assertRefused(() -> world.sendObject(new Thread(), 1, 4), "Thread");
        } else {
            assertRefused(() -> world.receiveObject(Integer.class, 0, 1), "String", "Integer");
            assertRefused(() -> world.receive(Span.of(new byte[1000]), 0, 2), "objects?", "bytes?");
            assertRefused(() -> world.receiveObject(String.class, 0, 3), "longs?");
        }
        assertUsable(world);
    }

    @Check
    void spanThatCannotBeWrittenIsRefusedAndLosesNoMessage(Comm world) {
        if (world.rank() == 0) {
            sendPattern(world, 2, 1, 1);
            return;
        }
        for (Span span : List.of(
                Span.of(LongBuffer.allocate(2).asReadOnlyBuffer()),
                Span.of(Arena.ofAuto().allocate(16).asReadOnly(), Type.LONG),
                Span.of(new long[2]).indexed(1, 1))) {
            assertRefused(() -> world.receive(span, 0, 1));
            assertRefused(() -> world.startReceive(span, 0, 1));
        }
        receivePattern(world, 2, 0, 1);
    }

    @Check
    void spanThatWouldBeMisreadIsRefused(Comm world) {
        ByteOrder foreign =
                ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        for (ByteBuffer bytes : List.of(ByteBuffer.allocate(16), ByteBuffer.allocateDirect(16))) {
            assertRefused(() -> Span.of(bytes.order(foreign).asIntBuffer()), "order");
            assertThat(Span.of(bytes.order(foreign)).count()).isEqualTo(16);
        }
        assertRefused(() -> Span.of(MemorySegment.ofArray(new byte[13]), Type.INT), "13");
        long[] data = new long[8];
        Span span = Span.of(data);
        assertRefused(() -> world.sendReceive(span.slice(0, 5), world.rank(), 0, span.slice(3, 5), world.rank(), 0));
        assertUsable(world);
    }

    @Check
    void closedSharedSpanIsRefused(Comm world) {
        SharedSpan span = world.allocate(Type.LONG, 100_000);
        Span view = span.slice(1, 1);
        span.close();
        span.close();
        for (Span closed : List.of(span, view)) {
            assertRefused(() -> world.send(closed, 1 - world.rank(), 1));
            assertRefused(() -> world.receive(closed, 1 - world.rank(), 1));
        }
        assertUsable(world);
    }

    @Check
    void interruptedReceiveThrowsAndTakesNoMessage(Comm world) throws Exception {
        for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
            long[] untouched = new long[1];
            interrupt(builder, () -> world.receive(Span.of(untouched), 1 - world.rank(), 77));
            world.barrier();
            assertUsable(world);
            assertThat(untouched).containsOnly(0);
        }
    }

    @Check
    void interruptedAwaitLeavesTheReceiveRunning(Comm world) throws Exception {
        long[] data = new long[3];
        Request receive = world.startReceive(Span.of(data), 1 - world.rank(), 1);
        interrupt(Thread.ofPlatform(), receive::await);
        world.barrier();
        sendPattern(world, 3, 1 - world.rank(), 1);
        receive.await();
        assertPattern(data, 1);
    }

    @Check
    void interruptedSendReceiveSaysWhichHalfWasDone(Comm world) throws Exception {
        if (world.rank() == 1) {
            receivePattern(world, 1, 0, 1);
            sendPattern(world, 1, 0, 4);
        } else {
            long[] incoming = new long[1];
            interrupt(
                    Thread.ofPlatform(),
                    () -> world.sendReceive(Span.of(pattern(1, 1)), 1, 1, Span.of(incoming), 1, 2),
                    "was sent, but none was received");
            world.probe(1, 4);
            interrupt(
                    Thread.ofPlatform(),
                    () -> world.sendReceive(Span.of(new long[LARGE]), 1, 3, Span.of(incoming), 1, 4),
                    "was not sent, but one was received");
            assertPattern(incoming, 4);
        }
        world.barrier();
        assertUsable(world);
    }

    private static void interrupt(Thread.Builder builder, Runnable wait) throws Exception {
        interrupt(builder, wait, "interrupt\\w*");
    }

    private static void interrupt(Thread.Builder builder, Runnable wait, String words) throws Exception {
        FutureTask<Boolean> stillInterrupted = new FutureTask<>(() -> {
            assertRefused(wait::run, words);
            return Thread.currentThread().isInterrupted();
        });
        Thread thread = builder.start(stillInterrupted);
        Thread.sleep(100); // Most likely asleep by now; the outcome is the same if not.
        thread.interrupt();
        assertThat(stillInterrupted.get()).as("the thread's interrupt status").isTrue();
    }

    @Check
    void arenaClosedBeforeTheMatchFailsTheSendAndItsReceive(Comm world) {
        if (world.rank() == 0) {
            Request send;
            try (Arena arena = Arena.ofShared()) {
                send = world.startSend(Span.of(arena.allocate(JAVA_LONG, LARGE), Type.LONG), 1, 1);
            }
            world.barrier();
            assertRefused(send::await);
        } else {
            world.probe(0, 1);
            world.barrier();
            assertRefused(() -> world.receive(Span.of(new long[LARGE]), 0, 1));
        }
        assertUsable(world);
    }

    @Check
    void arenaClosedBeforeTheMatchFailsTheReceive(Comm world) {
        for (int count : List.of(1, 2_000, LARGE)) {
            if (world.rank() == 0) {
                world.barrier();
                failsCleanlyOr(() -> sendPattern(world, count, 1, 1));
            } else {
                Request receive;
                try (Arena arena = Arena.ofShared()) {
                    receive = world.startReceive(Span.of(arena.allocate(JAVA_LONG, count), Type.LONG), 0, 1);
                }
                world.barrier();
                assertRefused(receive::await);
            }
            assertUsable(world);
        }
    }

    @Check
    void arenaClosedInMidTransferGivesAnExceptionOrTheRightData(Comm world) {
        long[] data = pattern(LARGE, 1);
        for (int round = 0; round < 12; round++) {
            boolean senderCloses = round % 2 == 0;
            if (senderCloses == (world.rank() == 0)) {
                Arena arena = Arena.ofShared();
                Span span = Span.of(arena.allocateFrom(JAVA_LONG, data), Type.LONG);
                Request request = senderCloses ? world.startSend(span, 1, 1) : world.startReceive(span, 0, 1);
                world.barrier();
                LockSupport.parkNanos(random(round).nextInt(3_000_000));
                closeBetweenCopies(arena);
                failsCleanlyOr(request::await);
            } else {
                world.barrier();
                failsCleanlyOr(
                        senderCloses
                                ? () -> receivePattern(world, LARGE, 0, 1)
                                : () -> world.send(Span.of(data), 1, 1));
            }
            assertUsable(world);
        }
    }

    /// The JDK refuses to close an arena while a native call, here one copy, uses it.
    private static void closeBetweenCopies(Arena arena) {
        while (arena.scope().isAlive()) {
            try {
                arena.close();
            } catch (IllegalStateException inUse) {
                assertThat(inUse).hasMessageContaining("acquired");
            }
        }
    }

    private static void failsCleanlyOr(Runnable succeeds) {
        Throwable thrown = catchThrowable(succeeds::run);
        if (thrown != null) assertThat(thrown).isInstanceOf(HocketException.class);
    }

    @Test
    void waitingForARankThatHasLeftFails() {
        assertThat(Jobs.run(2, Leaves.class)
                        .assertFailure(0, "rank 1 never received at least")
                        .lines())
                .containsExactly("noticed");
    }

    public static final class Leaves {
        private Leaves() {}

        public static void main(String[] args) {
            try (Job job = Hocket.join()) {
                Comm world = job.world();
                if (world.rank() == 1) {
                    sendPattern(world, 1, 0, 1);
                    return;
                }
                Span span = Span.of(new long[1]);
                Request started = world.startReceive(span, 1, 3);
                for (Runnable wait : List.<Runnable>of(
                        () -> world.receive(Span.of(new long[1]), 1, 2),
                        started::await,
                        () -> world.probe(1, 2),
                        () -> world.sendSynchronous(span, 1, 2))) {
                    assertThatThrownBy(wait::run)
                            .hasMessageContaining("rank 1")
                            .isInstanceOfSatisfying(
                                    RankFailedException.class,
                                    e -> assertThat(e.rank()).isEqualTo(1));
                }
                receivePattern(world, 1, 1, 1); // What it sent before it left is not lost.
                Span small = Span.of(new long[100]);
                for (int i = 0; i < 200_000; i++) world.send(small, 1, 2); // Past any ring and any credit.
                assertThatThrownBy(() -> sendPattern(world, LARGE, 1, 2)).isInstanceOf(RankFailedException.class);
                System.out.println("noticed");
            }
        }
    }

    @Test
    void awaitAnyAfterLeavingFails() {
        assertThat(Jobs.run(1, AwaitsAfterLeaving.class).assertSuccess().lines())
                .containsExactly("rank 0: this process has left the job");
    }

    public static final class AwaitsAfterLeaving {
        private AwaitsAfterLeaving() {}

        public static void main(String[] args) {
            Request[] requests = new Request[2];
            try (Job job = Hocket.join()) {
                Arrays.setAll(requests, tag -> job.world().startReceive(Span.of(new long[1]), 0, tag));
            }
            System.out.println(catchThrowable(() -> Request.awaitAny(requests)).getMessage());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"any source", "each other"})
    void exceptionThatClosesTheJobIsWhatEndsIt(String othersWaitFor) {
        Jobs.run(3, ThrowsThroughClose.class, othersWaitFor)
                .assertFailure(1, "rank 2 (pid", "IllegalStateException: the real cause");
    }

    /// Rank 2 leaves in good order, as far as `close` can tell.
    public static final class ThrowsThroughClose {
        private ThrowsThroughClose() {}

        public static void main(String[] args) {
            try (Job job = Hocket.join()) {
                Comm world = job.world();
                if (world.rank() == 2) throw new IllegalStateException("the real cause");
                world.receive(
                        Span.of(new long[1]), args[0].equals("any source") ? Comm.ANY_SOURCE : 1 - world.rank(), 0);
            }
        }
    }
}
