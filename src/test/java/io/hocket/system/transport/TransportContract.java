package io.hocket.system.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.core.memory.Native;
import io.hocket.core.memory.SharedBlock;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import io.hocket.core.transport.TransportProvider;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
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
        opened.add(provider().open(ranks));
        return opened.getLast();
    }

    static Pair connect(Transport sender, Transport receiver) {
        return new Pair(
                sender,
                sender.connect(receiver.address()).orElseThrow(),
                receiver,
                receiver.connect(sender.address()).orElseThrow());
    }

    @AfterEach
    final void closeAll() {
        opened.forEach(Transport::close);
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
            int frames = 0;
            while (trySend(stalled, frames, stalled.maxPayloadBytes())) frames++;
            assertThat(frames).isPositive();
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
    void publishingAndReleasingRingAnArmedBell() {
        Pair pair = connect(open(2), open(2));
        pair.receiver.doorbell().arm();
        assertThat(pair.receiver.doorbell().sleep(1000)).isFalse();
        assertThat(pair.receiver.hasInput()).isFalse();
        trySend(pair.out, 1, 8);
        assertThat(pair.receiver.doorbell().sleep(50_000_000_000L)).isTrue();
        assertThat(pair.receiver.hasInput()).isTrue();
        pair.sender.doorbell().arm();
        expect(pair, 1, 8);
        assertThat(pair.sender.doorbell().sleep(50_000_000_000L)).isTrue();
    }

    @Test
    void sharedBlocksAreReachedAndComeBackAsZeros() {
        Pair pair = connect(open(2), open(2));
        for (long bytes : new long[] {8, 1 << 20, 100 << 20, 8}) {
            SharedBlock block = pair.sender.allocate(bytes);
            long last = pair.in.reach(block.location() + bytes - 8, 8);
            assertThat(Native.getLong(last)).isZero();
            Native.putLong(block.address() + bytes - 8, bytes);
            assertThat(Native.getLong(last)).isEqualTo(bytes);
            block.release();
        }
    }

    @Test
    void framesOutliveASenderThatLeavesAndCloses() {
        Pair pair = connect(open(2), open(2));
        assertThat(pair.in.isLeaving()).isFalse();
        trySend(pair.out, 3, 2048);
        pair.sender.announceLeaving();
        byte[] address = pair.sender.address();
        pair.sender.close();
        assertThat(pair.in.isLeaving()).isTrue();
        expect(pair, 3, 2048);
        assertThat(open(2).connect(address)).isEmpty();
    }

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
