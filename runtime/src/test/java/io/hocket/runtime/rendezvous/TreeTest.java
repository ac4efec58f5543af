package io.hocket.runtime.rendezvous;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.core.net.Network;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Trees whose ranks are threads, over this host's loopback interface.
@Timeout(120)
class TreeTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @BeforeAll
    static void stayOnLoopback() {
        System.setProperty(Network.INTERFACE.name(), "127.0.0.1");
    }

    @AfterAll
    static void restoreTheInterface() {
        System.clearProperty(Network.INTERFACE.name());
    }

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void exchangesInRankOrderWhateverTheShapeAndTheOrderOfArrival() throws Exception {
        for (int seed = 0; seed < 6; seed++) {
            Random random = new Random(seed);
            int size = 1 + random.nextInt(20);
            int fanOut = 1 + seed;
            List<Tree> trees = new ArrayList<>();
            for (int rank = 0; rank < size; rank++) trees.add(tree(rank, size, fanOut));
            Invitation invitation = trees.getFirst().invite();
            byte[][][] rounds = new byte[3][size][];
            for (byte[][] round : rounds) Arrays.setAll(round, _ -> noise(random, 600));
            List<Callable<Void>> ranks = new ArrayList<>();
            for (Tree tree : trees) {
                int rank = ranks.size();
                ranks.add(() -> {
                    if (rank > 0) tree.attach(() -> invitation, PATIENCE);
                    for (byte[][] round : rounds)
                        assertThat(tree.exchange(round[rank])).containsExactly(round);
                    return null;
                });
            }
            Collections.shuffle(ranks, random);
            for (Future<Void> rank : threads.invokeAll(ranks)) rank.get();
        }
        assertThat(events).isEmpty();
    }

    @Test
    void straysNeitherEnterNorHinder() throws Exception {
        Tree root = tree(0, 2, 2);
        Invitation invitation = root.invite();
        List<Socket> silent = new ArrayList<>();
        for (int i = 0; i < Door.MAX_UNPROVEN + 10; i++) silent.add(connect(invitation));
        Random random = new Random(1);
        for (int i = 0; i < 50; i++) {
            try (Socket stray = connect(invitation)) {
                stray.getOutputStream().write(noise(random, 200));
            }
        }
        Invitation guess = new Invitation(new byte[Invitation.SECRET_BYTES], invitation.port, invitation.addresses);
        assertThatThrownBy(() -> tree(1, 2, 2).attach(() -> guess, Duration.ZERO))
                .hasMessageContaining("another secret");
        assertThat(root.obstacle()).isEqualTo("has not heard from 1 of them: [1]");

        Tree leaf = tree(1, 2, 2);
        leaf.attach(() -> invitation, PATIENCE);
        assertThatThrownBy(() -> tree(1, 2, 2).attach(() -> invitation, PATIENCE))
                .hasMessage("another process has joined as that rank");
        Future<List<byte[]>> parts = threads.submit(() -> leaf.exchange(new byte[] {1}));
        assertThat(root.exchange(new byte[0])).containsExactlyElementsOf(parts.get());
        for (Socket stray : silent) stray.close();
        assertThat(events).isEmpty();
    }

    @Test
    void aDeathDuringStartUpIsReported() throws Exception {
        Invitation invitation = tree(0, 3, 2).invite();
        Line line = Line.call(connect(invitation), invitation.secret, new Identity(2, 42, "n2"));
        line.send(Line.Kind.ARRIVAL, new byte[0]);
        assertThat(line.receive().kind()).isEqualTo(Line.Kind.ADOPTED);
        line.close();
        assertThat(events.take()).startsWith("rank 2 (process 42 on n2) was killed");
    }

    @Test
    void invitationsSurviveTheirTextAndMutantsAreRefusedOrRead() throws IOException {
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            List<InetAddress> addresses = new ArrayList<>();
            for (int left = random.nextInt(Network.MAX_ADDRESSES); left >= 0; left--) {
                addresses.add(InetAddress.getByAddress(bytes(random, random.nextBoolean() ? 4 : 16)));
            }
            Invitation sent =
                    new Invitation(bytes(random, Invitation.SECRET_BYTES), 1 + random.nextInt(0xffff), addresses);
            String text = sent.encode();
            assertThat(text).hasSizeLessThan(300);
            Invitation read = Invitation.decode(text + "\r\n");
            assertThat(read.secret).isEqualTo(sent.secret);
            assertThat(read.port).isEqualTo(sent.port);
            assertThat(read.addresses).isEqualTo(addresses);
            int at = random.nextInt(text.length());
            String mutant =
                    text.substring(0, at) + "-0fg ".charAt(random.nextInt(5)) + text.substring(at + random.nextInt(2));
            try {
                assertThat(Invitation.decode(mutant).secret).hasSize(Invitation.SECRET_BYTES);
            } catch (IOException refusal) {
                assertThat(refusal).as("seed %d", seed).hasMessageContaining("no invitation");
            }
        }
    }

    private Tree tree(int rank, int size, int fanOut) throws IOException {
        return new Tree(new Identity(rank, rank, "here"), size, fanOut, new Tree.Events() {
            @Override
            public void report(Fault fault) {
                events.add(fault.text());
            }

            @Override
            public void stop(int blamedRank) {
                events.add("stop");
            }

            @Override
            public void childEnded(boolean done) {
                events.add("ended");
            }
        });
    }

    private static Socket connect(Invitation invitation) throws IOException {
        return SocketChannel.open(new InetSocketAddress(invitation.addresses.getFirst(), invitation.port))
                .socket();
    }

    private static byte[] noise(Random random, int limit) {
        return bytes(random, random.nextInt(limit));
    }

    private static byte[] bytes(Random random, int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
