package io.hocket.system.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.HocketException;
import io.hocket.core.net.Network;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import io.hocket.core.transport.TransportProvider;
import io.hocket.transport.udp.UdpProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class UdpTransportTest extends TransportContract {
    private static final int SMALL_BYTES = 64;

    @BeforeAll
    static void stayOnThisHost() {
        System.setProperty(Network.INTERFACE.name(), "lo");
    }

    @AfterAll
    static void forgetSettings() {
        System.clearProperty(Network.INTERFACE.name());
    }

    @Override
    TransportProvider provider() {
        return new UdpProvider();
    }

    @Override
    void assertSoon(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            LockSupport.parkNanos(200_000);
        }
    }

    @Override
    void settle() {
        LockSupport.parkNanos(100_000_000);
    }

    @Test
    void aBusyLinkMovesToUdpAndKeepsItsOrderAcrossBothLanes() {
        Pair pair = connect(open(2), open(2));
        long number = talkUntilOnUdp(pair);

        Random random = new Random(1);
        for (int burst = 0; burst < 300; burst++) {
            List<Integer> sizes = new ArrayList<>();
            for (int left = random.nextInt(200); left > 0; left--) {
                int bytes = 8 * random.nextInt(random.nextInt(20) == 0 ? 4000 : 20);
                if (!trySend(pair.out(), number + sizes.size(), bytes)) break;
                sizes.add(bytes);
            }
            for (int bytes : sizes) expect(pair, number++, bytes);
        }
        assertThat(pair.receiver().droppedStrays()).isZero();
    }

    @Test
    void theEndOfABurstArrivesThoughItsSenderNeverCallsAgain() {
        Pair pair = connect(open(2), open(2));
        long first = talkUntilOnUdp(pair);

        for (int frame = 0; frame < 50; frame++)
            assertThat(trySend(pair.out(), first + frame, 8)).isTrue();
        for (int frame = 0; frame < 50; frame++) expect(pair, first + frame, 8);
    }

    @Test
    void straysAreDroppedAndCountedAndHarmNothing() throws IOException {
        Pair pair = connect(open(2), open(2));
        long number = talkUntilOnUdp(pair);
        Random random = new Random(2);
        long strays = 0;

        try (DatagramSocket stranger = new DatagramSocket()) {
            for (int length = 0; length < 300; length++) {
                byte[] noise = new byte[length * length % 9000];
                random.nextBytes(noise);
                stranger.send(new DatagramPacket(
                        noise, noise.length, InetAddress.getLoopbackAddress(), portOf(pair.receiver(), 1)));
                long expected = ++strays;
                assertSoon(() -> pair.receiver().droppedStrays() == expected);
            }
        }
        for (int length = 0; length < 100; length++) {
            try (Socket stranger = new Socket(InetAddress.getLoopbackAddress(), portOf(pair.receiver(), 0))) {
                byte[] noise = new byte[length];
                random.nextBytes(noise);
                stranger.getOutputStream().write(noise);
            }
            long expected = ++strays;
            assertSoon(() -> pair.receiver().droppedStrays() == expected);
        }

        assertThat(pair.in().poll()).isFalse();
        trySend(pair.out(), number, 8);
        expect(pair, number, 8);
    }

    @Test
    void aCallerWithTheWrongPasswordDeliversNothing() {
        Transport receiver = open(2);
        Transport sender = open(2);
        byte[] guessed = receiver.address();
        guessed[Long.BYTES] ^= 1;
        Link in = receiver.connect(sender.address()).orElseThrow();

        trySend(sender.connect(guessed).orElseThrow(), 1, 8);
        assertSoon(() -> receiver.droppedStrays() > 0);
        assertThat(in.poll()).isFalse();
    }

    @Test
    void nothingIsSentToAProgramWithTheWrongAnswer() {
        Transport receiver = open(2);
        Transport sender = open(2);
        byte[] expected = receiver.address();
        expected[Long.BYTES + 16] ^= 1;
        Link in = receiver.connect(sender.address()).orElseThrow();
        Link out = sender.connect(expected).orElseThrow();

        trySend(out, 1, 8);
        assertSoon(out::hasDied);
        assertThat(out.causeOfLoss().orElseThrow()).contains("another program answers");
        assertThat(in.poll()).isFalse();
    }

    @Test
    void aRankThatLeftWithoutEverTalkingIsSeenToHave() {
        Pair pair = connect(open(2), open(2));
        pair.sender().announceLeaving();
        pair.sender().close();

        pair.in().watch();
        assertSoon(pair.in()::isClosed);
        assertThat(pair.in().isLeaving()).isTrue();
    }

    @Test
    void aRankThatFirstConnectsWhileLeavingHasNotFailed() {
        Pair pair = connect(open(2), open(2));
        pair.sender().announceLeaving();
        pair.out().watch();
        pair.sender().close();
        assertSoon(pair.in()::isClosed);
        assertThat(pair.in().isLeaving()).isTrue();
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aThreadThatIsInterruptedAllAlongHarmsNothing() {
        Transport sender = open(2);
        Transport receiver = open(2);
        for (int lane = 1; lane <= 3; lane++) {
            Pair pair = connect(sender, receiver, lane);
            long before = datagramsSent();
            for (long number = 0; datagramsSent() - before < 500; ) {
                for (int frame = 0; frame < 200; frame++, number++) {
                    Thread.currentThread().interrupt();
                    assertThat(trySend(pair.out(), number, 8)).isTrue();
                    while (!pair.in().poll()) pair.out().poll();
                    assertThat(Thread.interrupted()).isTrue();
                    expect(pair, number, 8);
                }
            }
        }
    }

    @Test
    void busyLinksBeyondTheLimitOfLanesStayOnTcp(@TempDir Path folder) {
        var wishes = new TransportProvider.Wishes(2, Optional.empty(), () -> folder);
        try (Transport sender = provider().open(wishes);
                Transport receiver = provider().open(wishes)) {
            List<Pair> pairs = new ArrayList<>();
            for (int lane = 1; lane <= 70; lane++) pairs.add(connect(sender, receiver, lane));
            for (int round = 0; round < 3; round++) {
                for (Pair pair : pairs) {
                    for (int frame = 0; frame < 70; frame++) trySend(pair.out(), frame, 8);
                    for (int frame = 0; frame < 70; frame++) expect(pair, frame, 8);
                }
                if (round > 0) assertSoon(() -> logsIn(folder) >= 2 * 64);
            }
            assertThat(logsIn(folder)).isEqualTo(2 * 64);
        }
    }

    private static long logsIn(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".logbuffer")).count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (UncheckedIOException deletedMeanwhile) {
            return 0;
        }
    }

    @Test
    void wrongSettingsAreNamed() {
        assertRefused(Network.INTERFACE.name(), "nosuch0, 203.0.113.0/24", "this host has", "lo 127.0.0.1/8");
        assertRefused(Network.PORTS.name(), "9-5", "FIRST-LAST");
        int taken = portOf(open(2), 0);
        assertRefused(Network.PORTS.name(), taken + "-" + taken, "no port from " + taken);
    }

    private void assertRefused(String setting, String value, String... words) {
        Properties before = (Properties) System.getProperties().clone();
        System.setProperty(setting, value);
        try {
            assertThatThrownBy(() -> open(2))
                    .isInstanceOf(HocketException.class)
                    .hasMessageContaining(setting)
                    .hasMessageContainingAll(words);
        } finally {
            System.setProperties(before);
        }
    }

    /// Returns the TCP port for 0, and the UDP port for 1.
    private static int portOf(Transport transport, int which) {
        return ByteBuffer.wrap(transport.address()).getChar(40 + 2 * which);
    }

    /// Returns the next frame's number, once Linux has counted a datagram for each of a run of frames.
    private static long talkUntilOnUdp(Pair pair) {
        for (long number = 0; ; ) {
            long before = datagramsSent();
            for (int frame = 0; frame < 200; frame++, number++) {
                assertThat(trySend(pair.out(), number, SMALL_BYTES)).isTrue();
                expect(pair, number, SMALL_BYTES);
                pair.out().poll();
            }
            if (datagramsSent() - before >= 200) return number;
        }
    }

    private static long datagramsSent() {
        try {
            List<String> lines = Files.readAllLines(Path.of("/proc/net/snmp")).stream()
                    .filter(line -> line.startsWith("Udp:"))
                    .toList();
            return Long.parseLong(
                    lines.get(1).split(" ", -1)[List.of(lines.get(0).split(" ")).indexOf("OutDatagrams")]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
