package io.hocket.system.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.ProcessName;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Status;
import io.hocket.Type;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.Messenger;
import io.hocket.core.transport.Transport;
import io.hocket.transport.shm.ShmProvider;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs random sends, receives, probes and cancels on real engines, and compares the matches with MPI's rules as two
/// plain lists. The seed also picks the credit, so that eager and announced messages mix in every way.
@Timeout(60)
class MatchingModelTest {
    private static final int RANKS = 3;
    private static final int TAGS = 4;
    private static final int MARKER_TAG = TAGS;
    private static final int[] COUNTS = {0, 1, 2, 9, 3000, 5000, 40_000};

    private record Sent(int source, int tag, int id, int count, Request request) {}

    @SuppressWarnings("ArrayRecordComponent") // Two receives are equal only if they have the same buffer.
    private record Posted(int source, int tag, int[] buffer, Request request) {
        boolean takes(Sent sent) {
            return wants(source, tag, sent);
        }
    }

    private final List<AutoCloseable> toClose = new ArrayList<>();
    private final List<Messenger> ranks = new ArrayList<>();
    private final List<Messenger> markers = new ArrayList<>();
    private final List<Sent> unexpected = new ArrayList<>();
    private final List<Posted> posted = new ArrayList<>();

    static LongStream seeds() {
        return LongStream.range(0, 12);
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : toClose.reversed()) each.close();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void matchesAsTheModelDoes(long seed) {
        Random random = new Random(seed);
        start(new long[] {0, 100_000, 64 << 20}[(int) (seed % 3)]);
        for (int step = 1; step <= 1500; step++) {
            int sendShare = step / 375 % 2 == 0 ? 75 : 15;
            int dice = random.nextInt(100);
            if (dice < sendShare) send(random, step);
            else if (dice < 90) receive(random);
            else if (dice < 95) probe(random);
            else cancel(random);
        }
    }

    /// Searching the posted receives for each message would take 8 * 10^10 steps, and far outlast the timeout.
    @Test
    void manyPostedReceivesAreMatchedLastFirst() {
        start(64 << 20);
        int[] received = new int[400_000];
        Span all = Span.of(received);
        Request[] receives = new Request[received.length];
        Arrays.setAll(
                receives,
                tag -> ranks.getFirst().startReceive(all.slice(tag, 1), tag % 2 == 0 ? 1 : Comm.ANY_SOURCE, tag));
        for (int tag = received.length - 1; tag >= 0; tag--) {
            ranks.get(1).send(Span.of(new int[] {tag}), 0, tag);
            receives[tag].await();
            if (Thread.interrupted()) throw new AssertionError("timed out at tag " + tag);
        }
        assertThat(Arrays.mismatch(received, IntStream.range(0, received.length).toArray()))
                .isEqualTo(-1);
    }

    private void send(Random random, int id) {
        int source = random.nextInt(RANKS);
        int tag = random.nextInt(TAGS);
        int[] data = new int[COUNTS[random.nextInt(COUNTS.length)]];
        Arrays.fill(data, id);
        Messenger sender = ranks.get(source);
        Request request = random.nextInt(5) == 0
                ? sender.startSendSynchronous(Span.of(data), 0, tag)
                : sender.startSend(Span.of(data), 0, tag);
        // Frames on a link keep their order, so once this has come, the message has too.
        Request marker = markers.get(source).startSend(Span.of(new int[0]), 0, MARKER_TAG);
        finish(markers.getFirst().startReceive(Span.of(new int[0]), source, MARKER_TAG), marker);

        Sent sent = new Sent(source, tag, id, data.length, request);
        posted.stream()
                .filter(receive -> receive.takes(sent))
                .findFirst()
                .ifPresentOrElse(
                        receive -> {
                            posted.remove(receive);
                            expectMatch(sent, receive);
                        },
                        () -> unexpected.add(sent));
    }

    private void receive(Random random) {
        int source = random.nextInt(-1, RANKS);
        int tag = random.nextInt(-1, TAGS);
        int[] buffer = new int[COUNTS[COUNTS.length - 1]];
        Posted receive = new Posted(source, tag, buffer, ranks.getFirst().startReceive(Span.of(buffer), source, tag));
        unexpected.stream()
                .filter(receive::takes)
                .findFirst()
                .ifPresentOrElse(
                        sent -> {
                            unexpected.remove(sent);
                            expectMatch(sent, receive);
                        },
                        () -> posted.add(receive));
    }

    private void probe(Random random) {
        int source = random.nextInt(-1, RANKS);
        int tag = random.nextInt(-1, TAGS);
        assertThat(ranks.getFirst().tryProbe(source, tag))
                .isEqualTo(unexpected.stream()
                        .filter(sent -> wants(source, tag, sent))
                        .findFirst()
                        .map(MatchingModelTest::statusOf));
    }

    private void cancel(Random random) {
        if (!posted.isEmpty() && random.nextBoolean()) {
            Request request = posted.remove(random.nextInt(posted.size())).request;
            assertThat(request.test()).isFalse();
            request.cancel();
            assertThat(request.await().cancelled()).isTrue();
        } else if (!unexpected.isEmpty()) {
            Sent sent = unexpected.get(random.nextInt(unexpected.size()));
            boolean stillHeld = !sent.request.test();
            sent.request.cancel();
            finish(sent.request);
            assertThat(sent.request.await().cancelled()).isEqualTo(stillHeld);
            if (stillHeld) unexpected.remove(sent);
        }
    }

    private void expectMatch(Sent sent, Posted receive) {
        finish(sent.request, receive.request);
        assertThat(receive.request.await()).isEqualTo(statusOf(sent));
        int[] expected = new int[receive.buffer.length];
        Arrays.fill(expected, 0, sent.count, sent.id);
        assertThat(Arrays.mismatch(receive.buffer, expected)).isEqualTo(-1);
    }

    /// One thread plays every rank, so it polls them all in turn.
    private void finish(Request... requests) {
        while (!Request.testAll(requests)) {
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            markers.forEach(rank -> rank.tryProbe(Comm.ANY_SOURCE, 0));
        }
    }

    private static boolean wants(int source, int tag, Sent sent) {
        return (source == Comm.ANY_SOURCE || source == sent.source) && (tag == Comm.ANY_TAG || tag == sent.tag);
    }

    private static Status statusOf(Sent sent) {
        return new Status(sent.source, sent.tag, sent.count, Type.INT, false);
    }

    private void start(long budgetBytes) {
        List<Transport> transports = IntStream.range(0, RANKS)
                .mapToObj(rank -> new ShmProvider().open(TransportContract.wishes(RANKS)))
                .toList();
        toClose.addAll(transports);
        for (int rank = 0; rank < RANKS; rank++) {
            Transport own = transports.get(rank);
            List<Engine.Member> members = transports.stream()
                    .map(peer -> new Engine.Member(own.connect(peer.address()).orElseThrow(), budgetBytes))
                    .toList();
            Engine engine = new Engine(own, new ProcessName(1, rank), members, RANKS);
            toClose.add(engine);
            ranks.add(messenger(engine));
            markers.add(messenger(engine));
            engine.start();
        }
    }

    private static Messenger messenger(Engine engine) {
        Context context = engine.openContext();
        long[] channels = new long[RANKS];
        Arrays.fill(channels, context.channel());
        engine.bind(context, engine.worldPeers(), channels, engine.worldRank(), false);
        return new Messenger(engine, context);
    }
}
