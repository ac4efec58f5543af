package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Request;
import io.hocket.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/// Any thread may call, and transfers go on when none does.
class MessageThreadsTest extends MessageChecks {
    MessageThreadsTest() {
        super(2);
    }

    /// Starts threads whose failure ends the rank at once, as others may be waiting for them.
    private static List<Thread> start(Thread.Builder builder, int count, IntConsumer work) {
        builder.uncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        return IntStream.range(0, count)
                .mapToObj(i -> builder.start(() -> work.accept(i)))
                .toList();
    }

    private static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) thread.join();
    }

    @Check
    void platformAndVirtualThreadsTalkAtOnce(Comm world) throws InterruptedException {
        IntConsumer converse = tag -> {
            var random = random(tag);
            for (int round = 0; round < 100; round++) {
                int count = random.nextInt(1 << random.nextInt(16));
                long seed = 1000L * tag + 2L * round;
                long[] data = new long[count];
                Span mine = Span.of(pattern(count, seed + world.rank()));
                int peer = 1 - world.rank();
                if (round % 3 == 0) {
                    world.sendReceive(mine, peer, tag, Span.of(data), peer, tag);
                } else if (round % 3 == 1) {
                    Request.awaitAll(world.startSend(mine, peer, tag), world.startReceive(Span.of(data), peer, tag));
                } else {
                    if (world.rank() == 0) world.send(mine, peer, tag);
                    world.receive(Span.of(data), peer, tag);
                    if (world.rank() == 1) world.sendSynchronous(mine, peer, tag);
                }
                assertPattern(data, seed + peer);
            }
        };
        List<Thread> threads = new ArrayList<>(start(Thread.ofPlatform(), 16, converse));
        threads.addAll(start(Thread.ofVirtual(), 48, i -> converse.accept(16 + i)));
        for (int i = 0; i < 100; i++) world.barrier();
        join(threads);
    }

    @Check
    void thousandsOfVirtualThreadsWaitWithoutHoldingTheirCarriers(Comm world) throws InterruptedException {
        int count = 5_000;
        if (world.rank() == 0) {
            CountDownLatch waiting = new CountDownLatch(count);
            List<Thread> threads = start(Thread.ofVirtual(), count, tag -> {
                waiting.countDown();
                receivePattern(world, 2, 1, tag);
            });
            waiting.await();
            join(start(Thread.ofVirtual(), 1, _ -> world.send(NOTHING, 1, 0)));
            join(threads);
        } else {
            world.receive(NOTHING, 0, 0);
            for (int tag = count - 1; tag >= 0; tag--) sendPattern(world, 2, 0, tag);
        }
    }

    @Check
    void competingReceiversGetEachMessageOnce(Comm world) throws InterruptedException {
        Set<Long> received = ConcurrentHashMap.newKeySet();
        join(start(Thread.ofPlatform(), 8, thread -> {
            long[] value = new long[1];
            for (int i = 0; i < 2_000; i++) {
                if (world.rank() == 0) {
                    value[0] = 2_000L * thread + i;
                    world.send(Span.of(value), 1, thread);
                } else {
                    int tag = world.receive(Span.of(value), Comm.ANY_SOURCE, Comm.ANY_TAG)
                            .tag();
                    assertThat(value[0] / 2_000).isEqualTo(tag);
                    received.add(value[0]);
                }
            }
        }));
        if (world.rank() == 1) assertThat(received).hasSize(16_000);
    }

    @Check
    void severalThreadsAwaitOneRequest(Comm world) throws InterruptedException {
        Request receive = world.startReceive(Span.of(new long[LARGE]), 1 - world.rank(), 1);
        IntConsumer await = _ -> assertThat(receive.await().count()).isEqualTo(LARGE);
        List<Thread> threads = new ArrayList<>(start(Thread.ofPlatform(), 3, await));
        threads.addAll(start(Thread.ofVirtual(), 3, await));
        world.barrier();
        sendPattern(world, LARGE, 1 - world.rank(), 1);
        join(threads);
    }

    @Check
    void startedSendGoesOnWhileItsRankComputes(Comm world) throws IOException {
        Path done = file("received");
        if (world.rank() == 0) {
            Request send = world.startSend(Span.of(pattern(LARGE, 1)), 1, 1);
            Files.createFile(file("send started"));
            computeUntil(done);
            send.await();
        } else {
            computeUntil(file("send started"));
            receivePattern(world, LARGE, 0, 1);
            Files.createFile(done);
        }
    }

    @Check
    void startedReceiveGoesOnWhileItsRankComputes(Comm world) throws IOException {
        Path done = file("sent");
        if (world.rank() == 0) {
            long[] data = new long[LARGE];
            Request receive = world.startReceive(Span.of(data), 1, 1);
            Files.createFile(file("receive started"));
            computeUntil(done);
            receive.await();
            assertPattern(data, 1);
        } else {
            computeUntil(file("receive started"));
            world.sendSynchronous(Span.of(pattern(LARGE, 1)), 0, 1);
            Files.createFile(done);
        }
    }

    private static void computeUntil(Path signal) {
        while (!Files.exists(signal)) Thread.onSpinWait();
    }
}
