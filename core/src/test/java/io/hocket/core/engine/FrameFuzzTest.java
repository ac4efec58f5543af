package io.hocket.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.ProcessName;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.transport.DeadLink;
import io.hocket.core.transport.Link;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// Plays a peer's side of the protocol to an engine, with seeded damage. The engine may go on, or throw
/// [HocketException], and must write nothing outside the spans of its receives.
class FrameFuzzTest {

    private static final int MUTANTS = 5_000;
    private static final int SPAN_BYTES = 64;
    private static final int RECEIVES = 6;
    private static final long[] EDGES = {0, 1, 2, -1, 63, 65, Integer.MAX_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};

    @Test
    void theUndamagedFramesFinishEveryRequest() {
        assertThat(play(null)).isEqualTo(RECEIVES + 2);
    }

    @Test
    void damagedFramesAreTakenOrRefused() {
        int unharmed = 0;
        for (int seed = 0; seed < MUTANTS; seed++) {
            try {
                if (play(new Random(seed * 0x9E3779B97F4A7C15L)) == RECEIVES + 2) unharmed++;
            } catch (RuntimeException | AssertionError failure) {
                throw new AssertionError("seed " + seed, failure);
            }
        }
        assertThat(unharmed).isBetween(MUTANTS / 20, MUTANTS - MUTANTS / 20);
    }

    /// Each has three header words, the payload's length, and its two first words.
    private static List<long[]> frames(long channel) {
        long eager = Frames.eager(channel, Type.BYTE);
        long announce = eager | Frames.ANNOUNCE;
        long nowhere = Memory.NOT_SHARED;
        return new ArrayList<>(List.of(
                new long[] {eager, Frames.envelope(1, 0), 64, 64, 0, 0},
                new long[] {eager, Frames.envelope(1, 1), 64, 40, 0, 0},
                new long[] {Frames.DATA, Frames.LAST_EAGER, 0, 24, 0, 0},
                new long[] {announce, Frames.envelope(1, 2), 64, 16, 0, nowhere},
                new long[] {announce, Frames.envelope(1, 3), 64, 16, 1, nowhere},
                new long[] {Frames.DATA, 0, 0, 32, 0, 0},
                new long[] {Frames.DATA, 0, 0, 32, 0, 0},
                new long[] {Frames.PUSHED, 1, 64, 8, 0, 0},
                new long[] {eager, Frames.envelope(1, 4), 64, 8, 0, 0},
                new long[] {Frames.DATA, Frames.LAST_EAGER, 0, 56, 0, 0},
                new long[] {eager, Frames.envelope(1, 9), 64, 8, 0, 0},
                new long[] {Frames.ABORT, Frames.LAST_EAGER, 0, 8, 0, 0},
                new long[] {announce, Frames.envelope(1, 9), 64, 16, 2, nowhere},
                new long[] {Frames.CANCEL, 2, channel, 8, 0, 0},
                new long[] {eager, Frames.envelope(1, 5), 0, 0, 0, 0},
                new long[] {Frames.accept(0), 0, 64, 8, nowhere, 0},
                new long[] {Frames.RELEASE, 1, 0, 8, 0, 0},
                new long[] {Frames.REFUSE, 2, 0, 8, 0, 0},
                new long[] {Frames.CREDIT, 0, 4096, 8, 0, 0},
                new long[] {Frames.survey(0), 1, 2, 0, 0, 0},
                new long[] {Frames.GIVEN_UP, 1, channel, 8, 0, 0},
                new long[] {Frames.BOOKMARK, 1, channel, 8, 0, 0},
                new long[] {Frames.FAREWELL, 0, 0, 8, 0, 0}));
    }

    private static void damage(List<long[]> frames, Random random) {
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            int which = random.nextInt(frames.size());
            long[] frame = frames.get(which);
            int word = random.nextInt(frame.length);
            switch (random.nextInt(8)) {
                case 0 -> frames.remove(which);
                case 1 -> frames.add(random.nextInt(frames.size()), frame.clone());
                case 2 -> Collections.swap(frames, which, random.nextInt(frames.size()));
                case 3, 4 -> frame[word] = EDGES[random.nextInt(EDGES.length)];
                default -> frame[word] ^= 1L << random.nextInt(random.nextBoolean() ? 8 : 64);
            }
        }
    }

    /// Returns how many requests succeeded.
    private static int play(Random random) {
        try (Arena arena = Arena.ofConfined();
                ScriptedPeer peer = new ScriptedPeer(arena);
                Engine engine = new Engine(peer, new ProcessName(1, 0), members(peer), 2)) {
            Context context = engine.openContext();
            engine.bind(context, engine.worldPeers(), new long[2], 0, false);
            Messenger messenger = new Messenger(engine, context);
            // Spans and gaps take turns.
            MemorySegment memory = arena.allocate((2 * RECEIVES + 1) * SPAN_BYTES);
            List<Request> requests = new ArrayList<>();
            for (int tag = 0; tag < 4; tag++) requests.add(messenger.startReceive(span(memory, tag), 1, tag));
            for (int i = 0; i < 3; i++) requests.add(messenger.startSendSynchronous(span(memory, 0), 1, 0));

            List<long[]> frames = frames(context.channel());
            if (random != null) damage(frames, random);
            peer.play(frames);
            try {
                var _ = messenger.tryProbe(1, 99);
                for (int tag = 4; tag < RECEIVES; tag++)
                    requests.add(messenger.startReceive(span(memory, tag), Comm.ANY_SOURCE, tag));
            } catch (HocketException refusal) {
                assertThat(refusal.getMessage()).containsPattern("malformed frame|shares no memory|out of memory");
            }
            for (int gap = 0; gap <= RECEIVES; gap++) {
                assertThat(memory.asSlice(2L * gap * SPAN_BYTES, SPAN_BYTES).toArray(ValueLayout.JAVA_LONG))
                        .isEqualTo(new long[SPAN_BYTES / Long.BYTES]);
            }
            return (int) requests.stream().filter(FrameFuzzTest::hasSucceeded).count();
        }
    }

    private static List<Engine.Member> members(Link peer) {
        return List.of(new Engine.Member(new DeadLink(), 1 << 20), new Engine.Member(peer, 1 << 20));
    }

    private static Span span(MemorySegment memory, int index) {
        long address = memory.address() + (2L * index + 1) * SPAN_BYTES;
        return Span.of(MemorySegment.ofAddress(address).reinterpret(SPAN_BYTES), Type.BYTE);
    }

    private static boolean hasSucceeded(Request request) {
        return request instanceof Operation operation && operation.isDone() && operation.failure() == null;
    }

    @Test
    void damagedFindingsAreTakenOrRefused() throws IOException {
        Findings findings = new Findings();
        for (int rank = 0; rank < 20; rank++) findings.add(new ProcessName(1, rank), "waiting for rank " + rank % 3);
        int refused = 0;
        for (int seed = 0; seed < MUTANTS; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            byte[] bytes = findings.toBytes(Link.MIN_PAYLOAD_LIMIT);
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
            try {
                Findings read = new Findings();
                read.merge(new DataInputStream(new ByteArrayInputStream(bytes)));
                assertThat(read.describe(1)).as("seed %d", seed).hasSizeLessThan(Link.MIN_PAYLOAD_LIMIT);
            } catch (IOException malformed) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1, MUTANTS - 1);
    }
}
