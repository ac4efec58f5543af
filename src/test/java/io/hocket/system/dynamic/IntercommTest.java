package io.hocket.system.dynamic;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Blocks;
import io.hocket.Comm;
import io.hocket.Intercomm;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Status;
import io.hocket.Type;
import io.hocket.system.Overlaps;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/// Messages, collectives, merge and disconnect between two parents and their children.
@Overlaps
class IntercommTest extends DynamicChecks {
    /// Has the parents and three children play the same role.
    private static void onBothSides(Comm world, Child.Role role) throws Exception {
        try (Intercomm children = world.spawn(Child.of(3, role))) {
            role.play(world, children);
        }
    }

    private static boolean isParent(Comm world) {
        return world.parent().isEmpty();
    }

    @Override
    protected String unreceivedTags() {
        return "0|7";
    }

    @Check
    void messagesOfEverySizeAndKindCross(Comm parents) throws Exception {
        onBothSides(parents, (world, link) -> {
            for (int count : COUNTS) {
                if (world.rank() == 1 && isParent(world)) sendPattern(link, count, 1, 1);
                if (world.rank() == 1) receiveOrAnswer(world, link, count);
            }
            if (world.rank() == 0) exchangeSharedSpans(world, link);
            link.barrier();
            for (int to = 0; to < link.remoteSize(); to++) sendPattern(link, 3, to, 10 + link.rank());
            Set<Integer> sources = new HashSet<>();
            for (int i = 0; i < link.remoteSize(); i++) {
                long[] data = new long[3];
                Status status = link.receive(Span.of(data), Comm.ANY_SOURCE, Comm.ANY_TAG);
                assertPattern(data, 10 + status.source());
                assertThat(status.tag()).isEqualTo(10 + status.source());
                sources.add(status.source());
            }
            assertThat(sources).hasSize(link.remoteSize());
            assertRefused(() -> link.send(NOTHING, link.remoteSize(), 0), "rank " + link.remoteSize());
        });
    }

    private static void receiveOrAnswer(Comm world, Intercomm link, int count) {
        receivePattern(link, count, 1, isParent(world) ? 2 : 1);
        if (!isParent(world)) sendPattern(link, count, 1, 2);
    }

    private static void exchangeSharedSpans(Comm world, Intercomm link) {
        try (SharedSpan out = world.allocate(Type.LONG, LARGE);
                SharedSpan in = world.allocate(Type.LONG, LARGE)) {
            out.memory().copyFrom(Span.of(pattern(LARGE, link.size())).segment().orElseThrow());
            link.sendReceive(out, 0, 3, in, 0, 3);
            assertPattern(in.memory().toArray(JAVA_LONG), link.remoteSize());
        }
    }

    /// The data of a rank, in a group that is known by its size.
    private static long[] data(int groupSize, int rank, int count) {
        return pattern(count, 10L * groupSize + rank);
    }

    private static long[] part(long[] whole, int index, int count) {
        return Arrays.copyOfRange(whole, index * count, (index + 1) * count);
    }

    private static long[] remoteSum(Intercomm link, int count) {
        long[] sum = new long[count];
        for (int rank = 0; rank < link.remoteSize(); rank++) {
            long[] data = data(link.remoteSize(), rank, count);
            Arrays.setAll(sum, i -> sum[i] + data[i]);
        }
        return sum;
    }

    /// Returns one part of each remote rank's data, which has `parts` of them.
    private static long[] remoteParts(Intercomm link, int index, int parts, int count) {
        return IntStream.range(0, link.remoteSize())
                .mapToObj(rank -> part(data(link.remoteSize(), rank, parts * count), index, count))
                .flatMapToLong(Arrays::stream)
                .toArray();
    }

    private static void assertFills(long[] expected, Consumer<Span> call) {
        long[] out = new long[expected.length];
        call.accept(Span.of(out));
        assertThat(Arrays.mismatch(out, expected))
                .as("the first wrong element of %d", out.length)
                .isEqualTo(-1);
    }

    @Check
    void collectivesMoveDataToTheOtherGroup(Comm parents) throws Exception {
        onBothSides(parents, (world, link) -> {
            for (int count : List.of(0, 1, 20_000)) {
                Span one = Span.of(data(link.size(), link.rank(), count));
                Span each = Span.of(data(link.size(), link.rank(), count * link.remoteSize()));
                assertFills(remoteSum(link, count), out -> link.allReduce(one, out, Op.SUM));
                assertFills(remoteParts(link, 0, 1, count), out -> link.allGather(one, out));
                assertFills(remoteParts(link, link.rank(), link.size(), count), out -> link.allToAll(each, out));
                assertFills(
                        part(remoteSum(link, count * link.size()), link.rank(), count),
                        out -> link.reduceScatter(each, out, Op.SUM));
                for (boolean parentsHaveRoot : List.of(true, false)) {
                    if (parentsHaveRoot == isParent(world)) besideTheRoot(link, one, each, count);
                    else facingTheRoot(link, one, count);
                }
            }
            swapUnevenBlocks(link);
        });
    }

    private static void besideTheRoot(Intercomm link, Span one, Span each, int count) {
        if (link.rank() == 1) {
            link.broadcast(one, Intercomm.ROOT);
            link.scatter(each, null, Intercomm.ROOT);
            assertFills(remoteParts(link, 0, 1, count), out -> link.gather(null, out, Intercomm.ROOT));
            assertFills(remoteSum(link, count), out -> link.reduce(null, out, Op.SUM, Intercomm.ROOT));
        } else {
            link.broadcast(null, Comm.NO_RANK);
            link.scatter(null, null, Comm.NO_RANK);
            link.gather(null, null, Comm.NO_RANK);
            link.reduce(null, null, Op.SUM, Comm.NO_RANK);
        }
    }

    private static void facingTheRoot(Intercomm link, Span one, int count) {
        assertFills(data(link.remoteSize(), 1, count), out -> link.broadcast(out, 1));
        assertFills(
                part(data(link.remoteSize(), 1, count * link.size()), link.rank(), count),
                out -> link.scatter(null, out, 1));
        link.gather(one, null, 1);
        link.reduce(one, null, Op.SUM, 1);
    }

    /// Ranks i and j swap i + j copies of their own number.
    private static void swapUnevenBlocks(Intercomm link) {
        Blocks blocks = Blocks.of(LongStream.range(0, link.remoteSize())
                .map(other -> other + link.rank())
                .toArray());
        long[] in = new long[(int) blocks.extent()];
        Arrays.fill(in, link.rank());
        assertFills(
                LongStream.range(0, link.remoteSize())
                        .flatMap(other ->
                                LongStream.range(0, other + link.rank()).map(_ -> other))
                        .toArray(),
                out -> link.allToAll(Span.of(in), blocks, out, blocks));
    }

    @Check
    void mismatchFailsOnEveryRankAndLeavesItUsable(Comm parents) throws Exception {
        onBothSides(parents, (world, link) -> {
            boolean odd = !isParent(world) && link.rank() == 2;
            Span one = Span.of(new long[1]);
            int root = isParent(world) ? rootAt(0, link) : 0;
            assertRefused(odd ? link::barrier : () -> link.broadcast(one, root), "barrier", "broadcast");
            assertRefused(() -> link.broadcast(Span.of(new long[odd ? 2 : 1]), root), "broadcast");
            assertRefused(() -> link.broadcast(odd ? Span.of(new double[1]) : one, root), "broadcast");
            assertRefused(() -> link.broadcast(one, odd ? 1 : root), "broadcast");
            assertRefused(() -> link.allReduce(one, one, odd ? Op.MAX : Op.SUM), "max", "sum");
            assertRefused(() -> link.allReduce(Span.of(new long[odd ? 2 : 1]), one, Op.SUM), "(all)?reduce");
            assertRefused(() -> link.broadcast(one, 3), "root 3");
            assertFills(new long[] {link.remoteSize()}, out -> link.allReduce(Span.of(new long[] {1}), out, Op.SUM));
        });
    }

    @Check
    void mergedCommunicatorOutlivesItsSourceAndSplitsAndSpawns(Comm parents) throws Exception {
        onBothSides(parents, (world, link) -> {
            try (Comm all = link.merge()) {
                link.close();
                assertThat(all.rank()).isEqualTo(world.rank() + (isParent(world) ? 0 : 2));
                assertThat(all.allGatherObjects(Integer.class, all.rank())).containsExactly(0, 1, 2, 3, 4);
                long[] large = LongStream.range(0, 100_000).toArray();
                assertFills(
                        Arrays.stream(large).map(value -> 5 * value).toArray(),
                        out -> all.allReduce(Span.of(large), out, Op.SUM));
                try (Comm mixed = all.split(all.rank() % 2, -all.rank());
                        Comm side = all.split(world.size(), 0)) {
                    assertThat(List.of(all.isDynamic(), mixed.isDynamic(), side.isDynamic(), world.isDynamic()))
                            .containsExactly(true, true, false, false);
                    assertThat(side.group()).isEqualTo(world.group());
                    assertThat(mixed.allReduce(all.rank(), Op.SUM)).isEqualTo(all.rank() % 2 == 0 ? 6 : 4);
                    if (all.rank() % 2 == 1) assertSpawns(mixed); // Its rank 0 is a child.
                }
                assertSpawns(all);
            }
        });
    }

    @Check
    void disconnectDeliversWhatWasStartedAndDropsTheRest(Comm world) {
        Intercomm child = world.spawn(Child.of(1, (own, parent) -> {
            for (int to = 0; to < 2; to++) {
                for (int count : COUNTS) parent.startSend(Span.of(pattern(count, count)), to, count);
                for (int unwanted = 0; unwanted < 2000; unwanted++) parent.startSend(Span.of(new long[200]), to, 7);
            }
        }));
        List<long[]> data = COUNTS.stream().map(long[]::new).toList();
        Request[] receives = data.stream()
                .map(array -> child.startReceive(Span.of(array), 0, array.length))
                .toArray(Request[]::new);
        Request unmatched = child.startReceive(NOTHING, 0, 8);
        child.close();
        child.close();
        assertThat(Request.testAll(receives)).isTrue();
        for (long[] array : data) assertPattern(array, array.length);
        assertRefused(unmatched::await, "closed");
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> child.send(NOTHING, 0, 0),
                () -> child.receive(NOTHING, 0, 0),
                () -> child.tryProbe(0, 0),
                child::barrier,
                child::merge)) {
            assertRefused(call, "closed");
        }
    }

    @Check
    void callThatWaitsForAPeerThatHasGoneFails(Comm world) {
        for (Child.Role going : List.<Child.Role>of((own, parent) -> parent.close(), (own, parent) -> {})) {
            try (Intercomm children = world.spawn(Child.of(2, going))) {
                assertRankFailed(() -> sendPattern(children, LARGE, 0, 0));
                assertRankFailed(() -> children.receive(NOTHING, 1, 0));
                assertRankFailed(() -> children.receive(NOTHING, Comm.ANY_SOURCE, 0));
                assertRankFailed(() -> children.probe(0, 0));
                assertRankFailed(() -> children.sendSynchronous(NOTHING, 1, 0));
                assertRankFailed(children::barrier);
            }
        }
    }
}
