package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Request;
import io.hocket.Span;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;

/// Messages that nobody has asked for yet take bounded memory, and none is lost.
@Overlaps
class MessageFloodTest extends MessageChecks {
    /// The budget of 128 MiB, and a quarter more for what the JVM itself gains meanwhile.
    private static final long LIMIT_MIB = 160;

    MessageFloodTest() {
        // The heap is resident from the start, so that resident memory grows only with what lies outside it.
        super(3, "-Xms512m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "-DmemoryCapMiB=1024");
    }

    @Check
    void floodOfTinyMessages(Comm world) throws Exception {
        flood(world, 1, 3_000_000);
    }

    @Check
    void floodOfSmallMessages(Comm world) throws Exception {
        flood(world, 128, 200_000);
    }

    @Check
    void floodOfMediumMessages(Comm world) throws Exception {
        flood(world, 2_048, 12_000);
    }

    @Check
    void floodOfLargeMessages(Comm world) throws Exception {
        Span[] spans = slidingSpans(pattern(MIB / 8 + 400, 1), 400);
        long before = memoryInUse();
        world.barrier();
        if (world.rank() != 0) {
            Request[] sends = new Request[spans.length];
            Arrays.setAll(sends, i -> world.startSend(spans[i], 0, i));
            Request.awaitAll(sends);
            return;
        }
        for (int sender = 1; sender <= 2; sender++) world.probe(sender, spans.length - 1);
        assertWithinBudget(before);
        long[] data = new long[MIB / 8];
        long[] source = pattern(MIB / 8 + 400, 1);
        for (int i = 0; i < 2 * spans.length; i++) {
            assertSlice(
                    data,
                    source,
                    world.receive(Span.of(data), 1 + i % 2, Comm.ANY_TAG).tag(),
                    i / 2);
        }
    }

    private static void flood(Comm world, int count, int messages) throws Exception {
        long[] data = new long[count];
        Span span = Span.of(data);
        long before = memoryInUse();
        world.barrier();
        if (world.rank() != 0) {
            AtomicLong sent = new AtomicLong();
            FutureTask<Path> signal = new FutureTask<>(() -> signalWhenStill(sent, stalled(world.rank(), count)));
            Thread.ofPlatform().start(signal);
            for (int i = 0; i < messages; i++) {
                Arrays.fill(data, sent.getAndIncrement());
                world.send(span, 0, 0);
            }
            signal.get();
            return;
        }
        // Looking for another tag makes this rank take in all that it is willing to.
        while (!Files.exists(stalled(1, count)) || !Files.exists(stalled(2, count))) {
            assertThat(world.tryProbe(Comm.ANY_SOURCE, 1)).isEmpty();
        }
        assertWithinBudget(before);
        long[] next = new long[world.size()];
        for (int i = 0; i < 2 * messages; i++) {
            long expected = next[world.receive(span, Comm.ANY_SOURCE, 0).source()]++;
            if (data[0] != expected || data[count - 1] != expected)
                assertThat(data).containsOnly(expected);
        }
    }

    private static Path stalled(int rank, int count) {
        return file("stalled-" + rank + "-" + count);
    }

    private static Path signalWhenStill(AtomicLong sent, Path signal) throws InterruptedException, IOException {
        for (long seen = -1; seen != sent.get(); Thread.sleep(500)) seen = sent.get();
        return Files.createFile(signal);
    }

    private static long memoryInUse() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() + MessageRank.residentBytes();
    }

    private static void assertWithinBudget(long before) {
        assertThat((memoryInUse() - before) / MIB)
                .as("MiB gained by the receiver")
                .isLessThanOrEqualTo(LIMIT_MIB);
    }

    @Check
    void startedSendsAreReceivedLastFirst(Comm world) {
        lastFirst(world, 1);
    }

    @Check
    void startedSendsPastTheBudgetAreReceivedLastFirst(Comm world) {
        lastFirst(world, 256);
    }

    private static void lastFirst(Comm world, int count) {
        int messages = 100_000;
        long[] source = pattern(count + messages, 1);
        if (world.rank() == 1) {
            Span[] spans = slidingSpans(source, messages);
            Request[] sends = new Request[messages];
            Arrays.setAll(sends, i -> world.startSend(spans[i], 0, i));
            Request.awaitAll(sends);
        } else if (world.rank() == 0) {
            long[] data = new long[count];
            for (int i = messages - 1; i >= 0; i--)
                assertSlice(data, source, world.receive(Span.of(data), 1, i).tag(), i);
        }
    }

    /// Returns spans that each start one element later, so that many different messages need little memory.
    private static Span[] slidingSpans(long[] source, int messages) {
        Span[] spans = new Span[messages];
        Arrays.setAll(spans, i -> Span.of(source).slice(i, source.length - messages));
        return spans;
    }

    private static void assertSlice(long[] data, long[] source, int tag, int message) {
        assertThat(tag).isEqualTo(message);
        assertThat(Arrays.mismatch(data, 0, data.length, source, message, message + data.length))
                .as("the first wrong element of message %d", message)
                .isEqualTo(-1);
    }
}
