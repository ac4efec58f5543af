package io.hocket.system.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.core.Services;
import io.hocket.core.memory.Native;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import io.hocket.core.transport.TransportProvider;
import io.hocket.spawnd.client.UserFolder;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What every transport must do. A subclass names the transport.
@Timeout(60)
abstract class TransportContract {
    /// Two endpoints, and the link between them as each sees it.
    record Pair(Transport sender, Link out, Transport receiver, Link in) {}

    private final List<Transport> opened = new ArrayList<>();

    abstract TransportProvider provider();

    final Transport open(int ranks) {
        opened.add(provider().open(wishes(ranks)));
        return opened.getLast();
    }

    static TransportProvider.Wishes wishes(int ranks) {
        return new TransportProvider.Wishes(
                ranks, Optional.empty(), () -> UserFolder.in(Path.of(System.getProperty("java.io.tmpdir"))));
    }

    /// Checks what follows from a call at the other end. Shared memory shows it at once.
    void assertSoon(BooleanSupplier condition) {
        assertThat(condition.getAsBoolean()).isTrue();
    }

    static Pair connect(Transport sender, Transport receiver) {
        return connect(sender, receiver, 0);
    }

    static Pair connect(Transport sender, Transport receiver, long lane) {
        return new Pair(
                sender,
                sender.connect(receiver.address(), lane).orElseThrow(),
                receiver,
                receiver.connect(sender.address(), -lane).orElseThrow());
    }

    @AfterEach
    final void closeAll() {
        for (Transport transport : opened) transport.close();
    }

    @Test
    void emptyAndLargestFramesArriveWhole() {
        Pair pair = connect(open(2), open(2));
        assertThat(pair.out.maxPayloadBytes()).isGreaterThanOrEqualTo(Link.MIN_PAYLOAD_LIMIT);
        for (int bytes : new int[] {0, 8, pair.out.maxPayloadBytes()}) {
            assertThat(trySend(pair.out, bytes, bytes)).isTrue();
            expect(pair, bytes, bytes);
        }
        assertThat(pair.in.poll()).isFalse();
    }

    @Test
    void anEndpointTalksToItself() {
        Transport only = open(1);
        Pair pair = connect(only, only);
        assertThat(trySend(pair.out, 7, 1000)).isTrue();
        expect(pair, 7, 1000);
    }

    @ParameterizedTest(name = "{0} ranks, which is the seed too")
    @ValueSource(ints = {2, 9, 64, 1000})
    void framesKeepTheirOrderUnderBackPressure(int ranks) {
        Random random = new Random(ranks);
        Pair pair = connect(open(ranks), open(ranks));
        Queue<Integer> inFlight = new ArrayDeque<>();
        long sent = 0;
        long received = 0;
        int refusals = 0;
        while (received < 10_000) {
            int limit = random.nextInt(4) == 0 ? pair.out.maxPayloadBytes() / 8 : 6;
            for (int burst = random.nextInt(400); burst > 0; burst--) {
                int bytes = 8 * random.nextInt(limit + 1);
                if (!trySend(pair.out, sent, bytes)) {
                    refusals++;
                    break;
                }
                inFlight.add(bytes);
                sent++;
            }
            for (int burst = random.nextInt(300); burst > 0 && !inFlight.isEmpty(); burst--) {
                expect(pair, received++, inFlight.remove());
            }
        }
        assertThat(refusals).isPositive();
    }

    @Test
    void aClaimThatIsNotPublishedIsForgotten() {
        Pair pair = connect(open(2), open(2));
        pair.out.claim(4000);
        assertThat(trySend(pair.out, 1, 64)).isTrue();
        expect(pair, 1, 64);
        assertThat(pair.in.poll()).isFalse();
    }

    @Test
    void peersThatStopReadingDoNotBlockOthers() {
        Transport sender = open(64);
        for (int i = 0; i < 3; i++) {
            Link stalled = connect(sender, open(64)).out;
            assertThat(fill(stalled, stalled.maxPayloadBytes())).isPositive();
        }
        Pair live = connect(sender, open(64));
        for (int frame = 0; frame < 500; frame++) {
            assertThat(trySend(live.out, frame, live.out.maxPayloadBytes())).isTrue();
            expect(live, frame, live.out.maxPayloadBytes());
        }
    }

    @Test
    void aPeerMayConnectAfterFramesWereSentToIt() {
        Transport early = open(2);
        Transport late = open(2);
        Link out = early.connect(late.address()).orElseThrow();
        assertThat(trySend(out, 5, 256)).isTrue();
        assertThat(late.accept()).isNull();
        expect(new Pair(early, out, late, late.connect(early.address()).orElseThrow()), 5, 256);
    }

    @Test
    void aFrameAndNewRoomRingAnArmedBell() {
        Pair pair = connect(open(2), open(2));
        pair.receiver.doorbell().arm();
        assertThat(pair.receiver.doorbell().sleep(1000)).isFalse();
        assertThat(pair.receiver.hasInput()).isFalse();
        trySend(pair.out, 1, 8);
        assertThat(pair.receiver.doorbell().sleep(50_000_000_000L)).isTrue();
        assertSoon(pair.receiver::hasInput);
        expect(pair, 1, 8);

        int frames = 0;
        for (int more; (more = fill(pair.out, 4096, frames)) > 0; settle()) frames += more;
        pair.sender.doorbell().arm();
        for (int frame = 0; frame < frames; frame++) expect(pair, frame, 4096);
        assertThat(pair.sender.doorbell().sleep(50_000_000_000L)).isTrue();
    }

    @Test
    void framesOutliveASenderThatLeavesAndCloses() throws InterruptedException {
        Pair pair = connect(open(2), open(2));
        assertThat(pair.in.isLeaving()).isFalse();
        trySend(pair.out, 3, 2048);
        pair.sender.announceLeaving();
        Thread closing = Thread.ofPlatform().start(pair.sender::close);
        closing.join(100);

        expect(pair, 3, 2048);
        assertSoon(pair.in::isLeaving);
        closing.join();
        assertThat(pair.in.isClosed()).isTrue();
    }

    @Test
    void lanesAreIndependentAlsoWithinOneEndpoint() {
        Transport sender = open(2);
        for (Transport receiver : List.of(open(2), sender)) {
            Pair blocked = connect(sender, receiver, 1);
            Pair free = connect(sender, receiver, 3);
            int frames = fill(blocked.out, 8);
            assertThat(trySend(free.out, -1, 512)).isTrue();
            expect(free, -1, 512);
            assertThat(free.in.poll()).isFalse();
            assertThat(free.out.poll()).isFalse();
            for (int frame = 0; frame < frames; frame++) expect(blocked, frame, 8);
        }
    }

    @Test
    void aLinkIsDrainedOnceItsFramesAreReleased() {
        Pair pair = connect(open(2), open(2));
        assertThat(pair.out.isDrained()).isTrue();
        trySend(pair.out, 1, 8);
        assertThat(pair.out.isDrained()).isFalse();
        expect(pair, 1, 8);
        assertSoon(pair.out::isDrained);
    }

    /// More links than an endpoint can have at once. Some go round their ring, whose next owner must find it empty.
    @Test
    void closedLinksMakeRoomAndLeaveNoFrameBehind() {
        Transport sender = open(2);
        Transport receiver = open(2);
        for (int lane = 1; lane <= 4200; lane++) {
            Pair pair = connect(sender, receiver, lane);
            for (int frame = 0, frames = lane % 100 == 0 ? 600 : 1 + lane % 3; frame < frames; frame++) {
                assertThat(trySend(pair.out, lane + frame, 256)).isTrue();
                expect(pair, lane + frame, 256);
                assertThat(pair.in.poll()).isFalse();
            }
            pair.in.endInput();
            pair.out.close();
            pair.in.close();
        }
        assertThat(receiver.accept()).isNull();
        assertThat(receiver.hasInput()).isFalse();
    }

    @Test
    void aPeerThatClosesIsSeenToWithoutHavingLeft() {
        Pair pair = connect(open(2), open(2));
        assertThat(List.of(pair.out.isClosed(), pair.out.hasDied())).containsOnly(false);
        trySend(pair.in, 1, 8);
        expect(new Pair(pair.receiver, pair.in, pair.sender, pair.out), 1, 8);
        pair.receiver.close();
        assertSoon(pair.out::isClosed);
        assertThat(List.of(pair.out.isClosed(), pair.out.hasDied())).containsOnly(true);
        assertThat(pair.out.isLeaving()).isFalse();
    }

    @Test
    void aPeerThatIsKilledHasDiedButHasNotClosed() {
        try (RunningJob peer = Jobs.hocket(
                        "java",
                        "-cp",
                        Jobs.classPathOf(Endpoint.class),
                        Endpoint.class.getName(),
                        provider().name())
                .start()) {
            String line = peer.awaitLines(Endpoint.PREFIX, 1).getFirst();
            byte[] address = HexFormat.of().parseHex(line.substring(Endpoint.PREFIX.length()));
            Link link = open(2).connect(address, 1).orElseThrow();
            link.watch();
            assertThat(link.hasDied()).isFalse();
            peer.launcher().destroyForcibly();
            peer.awaitThat("the link to notice", link::hasDied);
            assertThat(link.isClosed()).isFalse();
        }
    }

    /// Opens an endpoint of the named transport, prints its address, and waits.
    public static final class Endpoint {
        static final String PREFIX = "address ";

        private Endpoint() {}

        public static void main(String[] args) throws IOException {
            for (TransportProvider provider : Services.of(TransportProvider.class)) {
                if (!provider.name().equals(args[0])) continue;
                try (Transport transport = provider.open(wishes(2))) {
                    System.out.println(PREFIX + HexFormat.of().formatHex(transport.address()));
                    System.in.readAllBytes();
                }
            }
        }
    }

    @ParameterizedTest(name = "full before: {0}")
    @ValueSource(booleans = {false, true})
    void discardedOutputAlwaysFindsRoomAndLeavesSomeForOthers(boolean full) {
        Transport sender = open(64);
        Pair dead = connect(sender, open(64));
        int bytes = dead.out.maxPayloadBytes();
        if (full) assertThat(fill(dead.out, bytes)).isPositive();
        dead.receiver.close();
        dead.out.discardOutput();
        for (int frame = 0; frame < 1000; frame++)
            assertThat(trySend(dead.out, frame, frame % 2 * bytes)).isTrue();
        dead.out.close();
        Pair live = connect(sender, open(64));
        int frames = fill(live.out, bytes);
        assertThat(frames).isPositive();
        for (int frame = 0; frame < frames; frame++) expect(live, frame, bytes);
        assertThat(live.in.poll()).isFalse();
    }

    /// Sends until there is no room, and returns the number of frames.
    private static int fill(Link link, int bytes) {
        return fill(link, bytes, 0);
    }

    private static int fill(Link link, int bytes, int firstNumber) {
        int frames = 0;
        while (trySend(link, firstNumber + frames, bytes)) frames++;
        return frames;
    }

    /// Gives frames time to go as far as they can without their receiver.
    void settle() {}

    static boolean trySend(Link link, long number, int bytes) {
        long address = link.claim(bytes);
        if (address == Link.NO_ROOM) return false;
        for (int at = 0; at < bytes; at += 8) Native.putLong(address + at, number * 31 + at);
        link.publish(number, ~number, -number, bytes);
        return true;
    }

    static void expect(Pair pair, long number, int bytes) {
        while (!pair.in.poll()) {
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            pair.receiver.accept();
        }
        assertThat(new long[] {pair.in.header(0), pair.in.header(1), pair.in.header(2), pair.in.payloadBytes()})
                .containsExactly(number, ~number, -number, bytes);
        int intact = 0;
        while (intact < bytes && Native.getLong(pair.in.payloadAddress() + intact) == number * 31 + intact) intact += 8;
        assertThat(intact).as("intact bytes of frame %d", number).isEqualTo(bytes);
        pair.in.release();
    }
}
