package io.hocket.system;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.Span;
import io.hocket.Status;
import io.hocket.Type;
import io.hocket.system.MessageMemory.Sample;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;

/// Every kind of span sends to every other, and works in every call.
@Overlaps
class MessageSpansTest extends MessageChecks {
    private static final List<Type> TYPES =
            List.of(Type.BYTE, Type.CHAR, Type.SHORT, Type.INT, Type.FLOAT, Type.LONG, Type.DOUBLE);

    private final MemorySegment noise = MemorySegment.ofArray(pattern(MIB, 1));
    private final MemorySegment scratch = MemorySegment.ofArray(new long[2 * MIB]);
    private int messages;

    MessageSpansTest() {
        super(2);
    }

    /// Returns content that differs from the last message's. Both ranks call this in step.
    private MemorySegment nextContent(Span span) {
        return noise.asSlice(
                8L * (messages++ % 4096), span.count() * span.type().bytes());
    }

    @Check
    void everyPairingOfEveryTypeAtSmallSizes(Comm world) throws IOException {
        for (Type type : TYPES) {
            for (int bytes = type.bytes(); bytes <= 16_384; bytes *= 2) {
                for (int offset = -1; offset <= 1; offset++) everyPairing(world, type, bytes / type.bytes() + offset);
            }
        }
    }

    @Check
    void everyPairingAtLargeSizes(Comm world) throws IOException {
        int turn = 0;
        for (int bytes = 32_768; bytes <= MIB; bytes *= 2) {
            for (int offset = -1; offset <= 1; offset++) {
                Type type = TYPES.get(turn++ % TYPES.size());
                everyPairing(world, type, bytes / type.bytes() + offset);
            }
        }
        everyPairing(world, Type.LONG, 2 * MIB / 8 - 1);
        everyPairing(world, Type.DOUBLE, 4 * MIB / 8 + 1);
    }

    private void everyPairing(Comm world, Type type, int count) throws IOException {
        try (MessageMemory memory = new MessageMemory(world, type, count)) {
            for (Sample from : memory.samples) {
                for (Sample to : memory.writable()) {
                    MemorySegment content = nextContent(from.span());
                    if (world.rank() == 0) {
                        from.write(content);
                        world.send(from.span(), 1, 0);
                    } else {
                        assertThat(world.receive(to.span(), 0, 0)).isEqualTo(new Status(0, 0, count, type, false));
                        to.assertHolds(content, scratch, from.kind());
                    }
                }
            }
        }
    }

    @Check
    void everyKindInEveryCall(Comm world) throws IOException {
        int rank = world.rank();
        for (int count : List.of(0, 1, 300, 70_001)) {
            try (MessageMemory memory = new MessageMemory(world, Type.LONG, count)) {
                for (Sample sample : memory.samples) {
                    move(
                            world,
                            sample,
                            "synchronous",
                            span -> world.sendSynchronous(span, 1, 0),
                            span -> world.receive(span, 0, 0));
                    move(
                            world,
                            sample,
                            "started",
                            span -> world.startSend(span, 1, 0).await(),
                            span -> world.startReceive(span, 0, 0).await());
                    move(
                            world,
                            sample,
                            "broadcast",
                            span -> world.broadcast(span, 0),
                            span -> world.broadcast(span, 0));
                    if (!sample.writable()) continue;

                    List<MemorySegment> contents = List.of(nextContent(sample.span()), nextContent(sample.span()));
                    sample.write(contents.get(rank));
                    world.sendReceive(sample.span(), 1 - rank, 0, sample.span(), 1 - rank, 0);
                    sample.assertHolds(contents.get(1 - rank), scratch, "sendReceive in place");

                    world.allReduce(sample.span(), sample.span(), Op.SUM);
                    sample.assertHolds(sum(contents.get(0), contents.get(1)), scratch, "allReduce in place");

                    world.send(sample.span(), rank, 0);
                    sample.clear();
                    world.receive(sample.span(), rank, 0);
                    sample.assertHolds(sum(contents.get(0), contents.get(1)), scratch, "itself");
                }
            }
        }
    }

    /// Moves new content from rank 0's sample to rank 1's, or to an array there if the sample is read-only.
    private void move(Comm world, Sample sample, String call, Consumer<Span> send, Consumer<Span> receive) {
        MemorySegment content = nextContent(sample.span());
        if (world.rank() == 0) {
            sample.write(content);
            send.accept(sample.span());
        } else if (sample.writable()) {
            receive.accept(sample.span());
            sample.assertHolds(content, scratch, call);
        } else {
            long[] data = new long[(int) sample.span().count()];
            receive.accept(Span.of(data));
            assertThat(MemorySegment.ofArray(data).mismatch(content))
                    .as("%s from %s", call, sample.kind())
                    .isEqualTo(-1);
        }
    }

    private static MemorySegment sum(MemorySegment left, MemorySegment right) {
        long[] sums = left.toArray(JAVA_LONG_UNALIGNED);
        for (int i = 0; i < sums.length; i++) sums[i] += right.getAtIndex(JAVA_LONG_UNALIGNED, i);
        return MemorySegment.ofArray(sums);
    }

    @Check
    void booleansGoThroughViewsAndSegments(Comm world) {
        for (int count : List.of(0, 1, 63, 4097, MIB + 1)) {
            boolean[] sent = new boolean[count];
            var random = random(count);
            for (int i = 0; i < count; i++) sent[i] = random.nextBoolean();
            if (world.rank() == 0) {
                boolean[] back = new boolean[count];
                world.send(Span.of(sent), 1, 0);
                world.receive(Span.of(back), 1, 0);
                assertThat(back).isEqualTo(sent);
            } else {
                Span strided = Span.of(new boolean[2 * count + 1]).strided(1, count, 2);
                Span segment = Span.of(Arena.ofAuto().allocate(count), Type.BOOLEAN);
                world.receive(strided, 0, 0);
                world.sendReceive(strided, 1, 0, segment, 1, 0);
                world.send(segment, 0, 0);
            }
        }
    }
}
