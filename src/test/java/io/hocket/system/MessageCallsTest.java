package io.hocket.system;

import static io.hocket.Comm.ANY_SOURCE;
import static io.hocket.Comm.ANY_TAG;
import static io.hocket.Comm.NO_RANK;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Codec;
import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Status;
import io.hocket.Type;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;

/// Each point-to-point call, and the rules of matching.
@Overlaps
class MessageCallsTest extends MessageChecks {
    MessageCallsTest() {
        super(3);
    }

    private static int next(Comm world) {
        return (world.rank() + 1) % world.size();
    }

    private static int previous(Comm world) {
        return (world.rank() + world.size() - 1) % world.size();
    }

    private static Status longs(int source, int tag, long count) {
        return new Status(source, tag, count, Type.LONG, false);
    }

    @Check
    void blockingReceiveFillsOnlyTheStartOfALongerSpan(Comm world) {
        for (int count : COUNTS) {
            if (world.rank() == 0) sendPattern(world, count, 1, Integer.MAX_VALUE);
            if (world.rank() != 1) continue;
            long[] data = new long[count + 2];
            assertThat(world.receive(Span.of(data), 0, Integer.MAX_VALUE))
                    .isEqualTo(longs(0, Integer.MAX_VALUE, count));
            assertPattern(Arrays.copyOf(data, count), Integer.MAX_VALUE);
            assertThat(Arrays.copyOfRange(data, count, count + 2)).containsOnly(0);
        }
    }

    @Check
    void blockingSendLetsTheSpanBeReused(Comm world) {
        for (int count : COUNTS) {
            long[] data = pattern(count, 1);
            if (world.rank() == 0) world.send(Span.of(data), 1, 1);
            Arrays.fill(data, 0);
            if (world.rank() == 1) receivePattern(world, count, 0, 1);
        }
    }

    @Check
    void startedTransfersCanBeAwaitedAgain(Comm world) {
        for (int count : COUNTS) {
            long[] data = new long[count];
            Request send = world.startSend(Span.of(pattern(count, world.rank())), next(world), 2);
            Request receive = world.startReceive(Span.of(data), previous(world), 2);
            for (int i = 0; i < 2; i++) {
                assertThat(send.await()).isEqualTo(Status.EMPTY);
                assertThat(receive.await()).isEqualTo(longs(previous(world), 2, count));
                assertThat(send.test() && receive.test()).isTrue();
            }
            assertPattern(data, previous(world));
        }
    }

    @Check
    void startedSynchronousSendIsNotFinishedByAProbe(Comm world) {
        for (int count : COUNTS) {
            if (world.rank() == 0) {
                Request send = world.startSendSynchronous(Span.of(pattern(count, 1)), 1, 1);
                world.receive(NOTHING, 1, 2);
                assertThat(send.test()).isFalse();
                world.send(NOTHING, 1, 3);
                send.await();
            } else if (world.rank() == 1) {
                world.probe(0, 1);
                world.sendReceive(NOTHING, 0, 2, NOTHING, 0, 3);
                receivePattern(world, count, 0, 1);
            }
        }
    }

    @Check
    void synchronousSendReturnsAfterItsReceiveBegan(Comm world) throws InterruptedException {
        for (int count : COUNTS) {
            long receiveBegan = Long.MIN_VALUE; // The JVMs of one host read the same monotonic clock.
            if (world.rank() == 0) {
                world.sendSynchronous(Span.of(pattern(count, 1)), 1, 1);
            } else if (world.rank() == 1) {
                world.probe(0, 1);
                Thread.sleep(30);
                receiveBegan = System.nanoTime();
                receivePattern(world, count, 0, 1);
            }
            long returned = System.nanoTime();
            receiveBegan = world.allReduce(receiveBegan, Op.MAX);
            if (world.rank() == 0) assertThat(returned).isGreaterThanOrEqualTo(receiveBegan);
        }
    }

    @Check
    void sendReceiveShiftsARingAlsoInPlace(Comm world) {
        for (int count : COUNTS) {
            long[] mine = pattern(count, world.rank());
            long[] theirs = new long[count];
            Status expected = longs(previous(world), 4, count);
            assertThat(world.sendReceive(Span.of(mine), next(world), 4, Span.of(theirs), previous(world), 4))
                    .isEqualTo(expected);
            assertPattern(theirs, previous(world));
            assertThat(world.sendReceive(Span.of(mine), next(world), 4, Span.of(mine), previous(world), 4))
                    .isEqualTo(expected);
            assertPattern(mine, previous(world));
        }
    }

    @Check
    void probeDescribesAMessageAndLeavesIt(Comm world) {
        for (int count : COUNTS) {
            assertThat(world.tryProbe(ANY_SOURCE, ANY_TAG)).isEmpty();
            world.barrier();
            if (world.rank() == 2) sendPattern(world, count, 0, 9);
            if (world.rank() != 0) continue;
            Status found = world.probe(ANY_SOURCE, ANY_TAG);
            assertThat(found).isEqualTo(longs(2, 9, count));
            assertThat(world.tryProbe(2, 9)).contains(found);
            assertThat(world.tryProbe(1, 9)).isEmpty();
            assertThat(world.tryProbe(2, 8)).isEmpty();
            receivePattern(world, count, 2, 9);
        }
    }

    @Check
    void pollingAloneMakesProgress(Comm world) {
        long[] data = new long[LARGE];
        Request send = world.startSend(Span.of(pattern(LARGE, 1)), next(world), 1);
        while (world.tryProbe(previous(world), 1).isEmpty()) Thread.onSpinWait();
        Request receive = world.startReceive(Span.of(data), previous(world), 1);
        while (!Request.testAll(send, receive)) Thread.onSpinWait();
        assertPattern(data, 1);
    }

    @Check
    void cancelledReceiveTakesNoMessage(Comm world) {
        long[] untouched = new long[1];
        Request receive = world.startReceive(Span.of(untouched), ANY_SOURCE, 1);
        receive.cancel();
        assertThat(receive.await().cancelled()).isTrue();
        world.barrier();
        Request send = world.startSend(Span.of(pattern(1, 1)), next(world), 1);
        receivePattern(world, 1, previous(world), 1);
        send.await();
        assertThat(untouched).containsOnly(0);
    }

    @Check
    void cancelledSendNeverArrives(Comm world) {
        for (int count : COUNTS) {
            cancelUnmatched(world, world.startSendSynchronous(Span.of(pattern(count, 0)), next(world), 1));
        }
        cancelUnmatched(world, world.startSend(Span.of(pattern(LARGE, 0)), next(world), 1));
    }

    private static void cancelUnmatched(Comm world, Request send) {
        world.probe(previous(world), 1);
        world.barrier();
        send.cancel();
        assertThat(send.await().cancelled()).isTrue();
        world.barrier();
        Request replacement = world.startSend(Span.of(pattern(3, 1)), next(world), 1);
        receivePattern(world, 3, previous(world), 1);
        replacement.await();
    }

    @Check
    void cancelAfterTheMatchChangesNothing(Comm world) {
        long[] data = new long[LARGE];
        Request receive = world.startReceive(Span.of(data), previous(world), 1);
        world.barrier();
        Request send = world.startSendSynchronous(Span.of(pattern(LARGE, 1)), next(world), 1);
        world.sendReceive(NOTHING, next(world), 2, NOTHING, previous(world), 2); // Arrives after the match.
        receive.cancel();
        assertThat(receive.await()).isEqualTo(longs(previous(world), 1, LARGE));
        world.barrier();
        send.cancel();
        assertThat(send.await().cancelled()).isFalse();
        assertPattern(data, 1);
    }

    @Check
    void cancelThatRacesWithTheMatchLooksTheSameFromBothSides(Comm world) {
        for (int round = 0; round < 300; round++) {
            long[] data = new long[round % 2 == 0 ? 1 : 40_000];
            Request receive = world.startReceive(Span.of(data), previous(world), round);
            Request send = world.startSendSynchronous(Span.of(pattern(data.length, round)), next(world), round);
            send.cancel();
            boolean[] cancelled = {send.await().cancelled()};
            world.sendReceive(Span.of(cancelled), next(world), 1000, Span.of(cancelled), previous(world), 1000);
            if (cancelled[0]) receive.cancel();
            assertThat(receive.await().cancelled()).isEqualTo(cancelled[0]);
            if (!cancelled[0]) assertPattern(data, round);
        }
    }

    @Check
    void anyAndAllReportEachRequestOnce(Comm world) {
        if (world.rank() == 1) {
            for (int tag : new int[] {2, 0, 1}) {
                world.receive(NOTHING, 0, 9);
                sendPattern(world, 1, 0, tag);
            }
        }
        if (world.rank() != 0) return;
        long[][] data = new long[3][1];
        Request[] requests = new Request[3];
        Arrays.setAll(requests, tag -> world.startReceive(Span.of(data[tag]), 1, tag));
        assertThat(Request.testAny(requests)).isEmpty();
        world.send(NOTHING, 1, 9);
        assertThat(Request.awaitAny(requests)).isEqualTo(2);
        assertThat(Request.testAny(requests)).isEmpty();
        world.send(NOTHING, 1, 9);
        while (!requests[0].test()) Thread.onSpinWait();
        assertThat(Request.testAny(requests)).hasValue(0);
        assertThat(Request.testAll(requests)).isFalse();
        world.send(NOTHING, 1, 9);
        Request.awaitAll(requests);
        assertThat(Request.testAll(requests)).isTrue();
        assertThat(Request.awaitAny(requests)).isEqualTo(1);
        assertThat(Request.awaitAny(requests)).isEqualTo(-1);
        assertThat(Request.testAny(requests)).isEmpty();
        for (int tag = 0; tag < 3; tag++) assertPattern(data[tag], tag);
        assertThat(Request.awaitAny()).isEqualTo(-1);
        assertThat(Request.testAll()).isTrue();
    }

    private record Planned(int id, int tag, int count) {}

    private static List<Planned> plan(int sender) {
        SplittableRandom random = random(sender);
        List<Planned> plan = new ArrayList<>();
        for (int i = 0; i < 600; i++) {
            plan.add(new Planned(1000 * sender + i, random.nextInt(4), random.nextInt(1 << random.nextInt(18))));
        }
        return plan;
    }

    private static void sendPlan(Comm world) {
        Request.awaitAll(plan(world.rank()).stream()
                .map(message -> world.startSend(Span.of(pattern(message.count(), message.id())), 0, message.tag()))
                .toArray(Request[]::new));
    }

    /// Removes the message that a receive with `tag` must take from a sender's queue.
    private static Planned earliest(List<Planned> queue, int tag) {
        Planned earliest = queue.stream()
                .filter(message -> tag == ANY_TAG || message.tag() == tag)
                .findFirst()
                .orElseThrow();
        queue.remove(earliest);
        return earliest;
    }

    private static void assertIs(Planned expected, Status status, long[] data) {
        assertThat(status).isEqualTo(longs(expected.id() / 1000, expected.tag(), expected.count()));
        assertPattern(Arrays.copyOf(data, expected.count()), expected.id());
    }

    @Check
    void receiveTakesASendersEarliestMatchingMessage(Comm world) {
        if (world.rank() != 0) {
            sendPlan(world);
            return;
        }
        List<List<Planned>> queues = List.of(List.of(), plan(1), plan(2));
        SplittableRandom random = random(0);
        long[] data = new long[1 << 17];
        while (!queues.get(1).isEmpty() || !queues.get(2).isEmpty()) {
            int sender = 1 + random.nextInt(2);
            List<Planned> queue = queues.get(sender);
            if (queue.isEmpty()) continue;
            int tag = random.nextBoolean()
                    ? ANY_TAG
                    : queue.get(random.nextInt(queue.size())).tag();
            Status status = world.receive(Span.of(data), random.nextBoolean() ? ANY_SOURCE : sender, tag);
            assertIs(earliest(queues.get(status.source()), tag), status, data);
        }
    }

    @Check
    void messageGoesToTheEarliestMatchingReceive(Comm world) {
        List<Runnable> checks = new ArrayList<>();
        List<Planned> queue = plan(1);
        SplittableRandom random = random(0);
        while (world.rank() == 0 && !queue.isEmpty()) {
            int tag = random.nextBoolean()
                    ? ANY_TAG
                    : queue.get(random.nextInt(queue.size())).tag();
            Planned expected = earliest(queue, tag);
            long[] data = new long[expected.count()];
            Request receive = world.startReceive(Span.of(data), random.nextBoolean() ? ANY_SOURCE : 1, tag);
            checks.add(() -> assertIs(expected, receive.await(), data));
        }
        world.barrier();
        if (world.rank() == 1) sendPlan(world);
        checks.forEach(Runnable::run);
    }

    @Check
    void rankSendsToItselfAtAnySize(Comm world) {
        int self = world.rank();
        for (int count : COUNTS) {
            sendPattern(world, count, self, 1);
            receivePattern(world, count, self, 1);

            long[] data = new long[count];
            Request receive = world.startReceive(Span.of(data), ANY_SOURCE, 2);
            world.sendSynchronous(Span.of(pattern(count, 2)), self, 2);
            assertThat(receive.await()).isEqualTo(longs(self, 2, count));
            assertPattern(data, 2);

            Request send = world.startSendSynchronous(Span.of(pattern(count, 3)), self, 3);
            assertThat(send.test()).isFalse();
            receivePattern(world, count, self, 3);
            send.await();

            world.sendReceive(Span.of(data), self, 4, Span.of(data), self, 4);
            assertPattern(data, 2);
        }
    }

    @Check
    void emptyMessageMatchesAnyType(Comm world) {
        double[] untouched = {1.5};
        for (Span incoming : List.of(Span.of(untouched), Span.of(new boolean[0]), NOTHING)) {
            Status status = world.sendReceive(Span.of(new int[0]), next(world), 6, incoming, previous(world), ANY_TAG);
            assertThat(status)
                    .extracting(Status::source, Status::tag, Status::count)
                    .containsExactly(previous(world), 6, 0L);
        }
        assertThat(untouched).containsExactly(1.5);
    }

    @Check
    void noRankDoesNothing(Comm world) {
        long[] data = pattern(4, 1);
        Span span = Span.of(data);
        world.send(span, NO_RANK, 1);
        world.sendSynchronous(span, NO_RANK, 1);
        assertThat(world.startSend(span, NO_RANK, 1).test()).isTrue();
        assertThat(world.startSendSynchronous(span, NO_RANK, 1).test()).isTrue();
        assertThat(List.of(
                        world.receive(span, NO_RANK, 1),
                        world.startReceive(span, NO_RANK, 1).await(),
                        world.probe(NO_RANK, 1),
                        world.sendReceive(span, NO_RANK, 1, span, NO_RANK, 1)))
                .containsOnly(Status.EMPTY);
        assertPattern(data, 1);
    }

    @Check
    void communicatorsKeepTheirMessagesApart(Comm world) {
        try (Comm other = world.duplicate()) {
            Request first = other.startSend(Span.of(pattern(2, 1)), next(world), 1);
            Request second = world.startSend(Span.of(pattern(5, 1)), next(world), 1);
            receivePattern(world, 5, ANY_SOURCE, 1);
            receivePattern(other, 2, ANY_SOURCE, 1);
            Request.awaitAll(first, second);
        }
    }

    record Order(String name, DayOfWeek day, List<Integer> amounts, Map<String, Double> prices) {}

    @Check
    void objectsArriveEqualAtAnySize(Comm world) {
        Order order = new Order("h\u00e9 \ud83c\udfb6\0\n", DayOfWeek.FRIDAY, List.of(1, -2), Map.of("a", 0.5));
        if (world.rank() == 0) {
            world.sendObject(order, 1, 1);
            world.sendObject(pattern(MIB, 2), 1, 2);
            world.sendObject("", 1, 3);
        } else if (world.rank() == 1) {
            assertThat(world.probe(0, 1).type()).isEqualTo(Type.OBJECT);
            assertThat(world.receiveObject(Order.class, ANY_SOURCE, ANY_TAG)).isEqualTo(order);
            long[] large = world.receiveObject(long[].class, 0, 2);
            assertThat(large.length).isEqualTo(MIB);
            assertPattern(large, 2);
            assertThat(world.receiveObject(String.class, 0, 3)).isEmpty();
        }
    }

    /// Sending and receiving share one buffer, which grows.
    @Check
    void objectsOfChangingSizesKeepNothingOfEarlierOnes(Comm world) {
        List<long[]> received = new ArrayList<>();
        int[] counts = {0, 3, 500, 2, 501, 500, 70_000, 1, 70_000, 0};
        for (int i = 0; world.rank() <= 1 && i < counts.length; i++) {
            if (world.rank() == 0) world.sendObject(pattern(counts[i], i), 1, 4);
            received.add(world.receiveObject(long[].class, 1 - world.rank(), 4));
            if (world.rank() == 1) world.sendObject(received.getLast(), 0, 4);
        }
        for (int i = 0; i < received.size(); i++) assertThat(received.get(i)).isEqualTo(pattern(counts[i], i));
    }

    @Check
    void objectsUseARegisteredCodec(Comm world) {
        world.job().registerCodec(UUID.class, new Codec<>() {
            @Override
            public void write(UUID value, DataOutput out) throws IOException {
                out.writeUTF(value.toString());
            }

            @Override
            public UUID read(DataInput in) throws IOException {
                return UUID.fromString(in.readUTF());
            }
        });
        if (world.rank() == 0) world.sendObject(new UUID(3, 4), 1, 1);
        if (world.rank() == 1) assertThat(world.receiveObject(UUID.class, 0, 1)).isEqualTo(new UUID(3, 4));
    }
}
