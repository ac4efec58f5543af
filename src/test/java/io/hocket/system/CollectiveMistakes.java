package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.hocket.Blocks;
import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.Op;
import io.hocket.Span;
import io.hocket.system.CollectiveCall.Form;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/// Makes every kind of mistake in a collective. Each must fail on all ranks, move no data and leave the communicator
/// working. Takes a seed.
final class CollectiveMistakes {
    private static final int UNTOUCHED = -7;
    private static final int MAX_COUNT = 100_000;

    private final Comm comm;
    private final int size;
    private final SplittableRandom agreed;
    private final int[] input;
    private final int[] output;
    private final int[] untouched;

    private CollectiveMistakes(Comm comm, SplittableRandom agreed) {
        this.comm = comm;
        this.size = comm.size();
        this.agreed = agreed;
        input = new int[MAX_COUNT * size];
        output = new int[MAX_COUNT * size];
        Arrays.fill(output, UNTOUCHED);
        untouched = output.clone();
    }

    static void check(Comm world, long seed) {
        CollectiveMistakes mistakes = new CollectiveMistakes(world, new SplittableRandom(seed));
        for (int count : new int[] {2, 70_000}) {
            mistakes.disagreeOnTheCollective(count);
            mistakes.disagreeOnTheRoot(count);
            mistakes.disagreeOnTheType(count);
            mistakes.disagreeOnTheOperation(count);
        }
        mistakes.disagreeOnTheCount(13, 17);
        mistakes.disagreeOnTheCount(13, 98_765);
        mistakes.disagreeOnTheCount(98_764, 98_765);
        mistakes.disagreeOnPerRankCounts();
        mistakes.disagreeOnGrids();
        mistakes.disagreeOnObjects();
        mistakes.failToEncode();
        mistakes.overlap();
        mistakes.passBadArguments();
    }

    private void disagreeOnTheCollective(long n) {
        disagree("barrier", "broadcast", odd -> {
            if (odd) comm.barrier();
            else comm.broadcast(out(n), 0);
        });
        disagree("scan", "allreduce", odd -> {
            if (odd) comm.scan(in(n), out(n), Op.SUM);
            else comm.allReduce(in(n), out(n), Op.SUM);
        });
        disagree("allgather", "alltoall", odd -> {
            if (odd) comm.startAllGather(in(n), out(n * size)).await();
            else comm.startAllToAll(in(n * size), out(n * size)).await();
        });
    }

    private void disagreeOnTheRoot(long n) {
        disagree("root0", "root1", odd -> comm.broadcast(out(n), odd ? 1 : 0));
        disagree("root0", "root1", odd -> comm.reduce(in(n), out(n), Op.SUM, odd ? 1 : 0));
        disagree("root0", "root1", odd -> comm.gather(in(n), out(n * size), odd ? 1 : 0));
        disagree(
                "root0",
                "root1",
                odd -> comm.startScatter(in(n * size), out(n), odd ? 1 : 0).await());
    }

    private void disagreeOnTheType(long n) {
        Span floats = Span.of(new float[(int) n]);
        disagree("float", "int", odd -> comm.broadcast(odd ? floats : out(n), 0));
        disagree("float", "int", odd -> comm.allReduce(odd ? floats : in(n), odd ? floats : out(n), Op.SUM));
    }

    private void disagreeOnTheOperation(long n) {
        Op first = Op.ofInts("alpha", true, Integer::sum);
        Op second = Op.ofInts("beta", true, Integer::sum);
        disagree("max", "sum", odd -> comm.allReduce(in(n), out(n), odd ? Op.MAX : Op.SUM));
        Op alikeInHashCode = Op.ofInts("Aa", true, Integer::sum);
        Op other = Op.ofInts("BB", true, Integer::sum);
        disagree("aacomm", "bbcomm", odd -> comm.allReduce(in(n), out(n), odd ? alikeInHashCode : other));
        disagree("max", "sum", odd -> comm.allReduce(1L, odd ? Op.MAX : Op.SUM));
        disagree("alpha", "sum", odd -> comm.reduceScatter(in(n * size), out(n), odd ? first : Op.SUM));
        disagree(
                "alpha",
                "beta",
                odd -> comm.startScan(in(n), out(n), odd ? first : second).await());
    }

    private void disagreeOnTheCount(long usual, long other) {
        for (Consumer<Long> call : Arrays.<Consumer<Long>>asList(
                n -> comm.broadcast(out(n), 0),
                n -> comm.allReduce(in(n), out(n), Op.SUM),
                n -> comm.startExclusiveScan(in(n), out(n), Op.SUM).await(),
                n -> comm.gather(in(n), out(n * size), 0),
                n -> comm.allGather(in(n), out(n * size)),
                n -> comm.allToAll(in(n * size), out(n * size)))) {
            disagree(String.valueOf(usual), String.valueOf(other), odd -> call.accept(odd ? other : usual));
        }
    }

    /// The odd rank's arguments are right in themselves, but give some block another count than the others do.
    private void disagreeOnPerRankCounts() {
        Blocks usual = Blocks.of(LongStream.generate(() -> 13).limit(size).toArray());
        Blocks other = Blocks.of(LongStream.generate(() -> 17).limit(size).toArray());
        for (Consumer<Blocks> call : Arrays.<Consumer<Blocks>>asList(
                blocks -> comm.gather(in(blocks.count(0)), out(blocks.extent()), blocks, 0),
                blocks -> comm.scatter(in(blocks.extent()), blocks, out(blocks.count(0)), 0),
                blocks -> comm.allGather(in(blocks.count(0)), out(blocks.extent()), blocks),
                blocks -> comm.allToAll(in(blocks.extent()), blocks, out(blocks.extent()), blocks),
                blocks -> comm.reduceScatter(in(blocks.extent()), blocks, out(blocks.count(0)), Op.SUM))) {
            disagree("13", "17", odd -> call.accept(odd ? other : usual));
        }
    }

    private void disagreeOnGrids() {
        disagree("grid", "allreduce", odd -> {
            if (odd) comm.grid(new int[1], new boolean[1]);
            else comm.allReduce(5L, Op.MAX);
        });
        disagree("periodictrue", "periodicfalse", odd -> comm.grid(new int[1], new boolean[] {odd}));
    }

    private void disagreeOnObjects() {
        disagree("calledgatherobjectsroot0", "barrier", odd -> {
            if (odd) comm.gatherObjects(String.class, "x", 0);
            else comm.barrier();
        });
        disagree("gatherobjectsroot0", "gatherobjectsroot1", odd -> comm.gatherObjects(String.class, "x", odd ? 1 : 0));
        assertRefused(() -> comm.broadcastObject(String.class, "x", 99), "broadcastobject", "99");
    }

    private void failToEncode() {
        int odd = agreed.nextInt(size);
        Object value = comm.rank() == odd ? new Object() : "fine";
        String reason = comm.rank() == odd ? "javalangobject" : "rank" + odd + "couldnotencode";
        assertRefused(() -> comm.broadcastObject(Object.class, value, odd), reason);
        assertRefused(() -> comm.gatherObjects(Object.class, value, 0), reason);
        assertRefused(() -> comm.allGatherObjects(Object.class, value), reason);
        assertRefused(() -> comm.scatterObjects(Object.class, Collections.nCopies(size, value), odd), reason);
        assertRefused(() -> comm.scatterObjects(Object.class, List.of(), odd), "scatterobjects");
    }

    private void overlap() {
        Span all = Span.of(output);
        long neighboursBlock = 4L * ((comm.rank() + 1) % size);
        assertRefused(() -> comm.allReduce(all.slice(0, 4), all.slice(1, 4), Op.SUM), "overlap");
        assertRefused(
                () -> comm.startScan(all.slice(3, 4), all.slice(0, 4), Op.SUM).await(), "overlap");
        assertRefused(() -> comm.allReduce(all.strided(0, 4, 2), all.slice(0, 4), Op.SUM), "overlap");
        assertRefused(() -> comm.allGather(all.slice(neighboursBlock, 4), out(4L * size)), "overlap");
        assertRefused(() -> comm.reduceScatter(out(4L * size), all.slice(neighboursBlock, 4), Op.SUM), "overlap");
        assertRefused(() -> comm.allToAll(all.slice(1, 4L * size), out(4L * size)), "overlap");
    }

    private void passBadArguments() {
        assertRefused(() -> comm.broadcast(out(1), 99), "99");
        assertRefused(() -> comm.allReduce(in(13), out(17), Op.SUM), "13", "17");
        assertRefused(() -> comm.allReduce(1.0, Op.BITWISE_AND), "bitwiseand", "double");
        assertRefused(() -> comm.allReduce(in(13), out(13), Op.MIN_LOCATION), "13");
        assertRefused(() -> comm.allGather(in(13), out(17)), "17");
    }

    /// Makes a call in which one rank is the odd one out.
    private void disagree(String oneSide, String otherSide, Consumer<Boolean> call) {
        boolean odd = comm.rank() == agreed.nextInt(size);
        assertRefused(() -> call.accept(odd), oneSide, otherSide);
    }

    /// The words are sought in the message's letters and digits, in lower case.
    private void assertRefused(Runnable call, String... words) {
        assertThatExceptionOfType(HocketException.class)
                .isThrownBy(call::run)
                .satisfies(
                        e -> assertThat(e.getMessage().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", ""))
                                .as(e.getMessage())
                                .contains(words));
        assertThat(Arrays.mismatch(output, untouched))
                .as("first element written")
                .isEqualTo(-1);
        for (int bytes : new int[] {8, 20_000}) {
            Form form = CollectiveCall.pick(List.of(Form.values()), agreed);
            CollectiveCall.random(comm, form, bytes, agreed).run();
        }
    }

    private Span in(long count) {
        return Span.of(input).slice(0, count);
    }

    private Span out(long count) {
        return Span.of(output).slice(0, count);
    }
}
