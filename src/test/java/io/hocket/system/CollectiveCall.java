package io.hocket.system;

import io.hocket.Blocks;
import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.system.CollectiveData.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/// One rank's part in a seeded collective call, which knows the serial result. All ranks give the same seed. Each
/// picks its own kinds of span, its own layout of blocks, and whether to work in place.
final class CollectiveCall {
    enum Form {
        BROADCAST,
        REDUCE,
        ALL_REDUCE,
        SCAN,
        EXCLUSIVE_SCAN,
        GATHER,
        UNEVEN_GATHER,
        SCATTER,
        UNEVEN_SCATTER,
        ALL_GATHER,
        UNEVEN_ALL_GATHER,
        ALL_TO_ALL,
        UNEVEN_ALL_TO_ALL,
        REDUCE_SCATTER,
        UNEVEN_REDUCE_SCATTER;

        boolean isUneven() {
            return name().startsWith("UNEVEN_");
        }

        Form even() {
            return valueOf(name().replace("UNEVEN_", ""));
        }

        boolean hasInBlocks() {
            return List.of(SCATTER, ALL_TO_ALL, REDUCE_SCATTER).contains(even());
        }

        boolean hasOutBlocks() {
            return List.of(GATHER, ALL_GATHER, ALL_TO_ALL).contains(even());
        }

        boolean combines() {
            return List.of(REDUCE, ALL_REDUCE, SCAN, EXCLUSIVE_SCAN, REDUCE_SCATTER)
                    .contains(even());
        }
    }

    private static final int NOISE_STARTS = 1 << 16;
    private static long[] noise = {};

    private final Comm comm;
    private final Form form;
    private final Form collective;
    private final CollectiveOperation operation;
    private final long seed;
    private final int rank;
    private final int root;
    private final int records;
    private final boolean symmetric;
    private final boolean inPlace;
    private final SplittableRandom own;
    private final List<CollectiveData> allocated = new ArrayList<>();
    private final Blocks inBlocks;
    private final Blocks outBlocks;
    private final Part in;
    private final Part out;

    /// A run of a span's elements.
    private record Part(CollectiveData data, long offset, long count) {
        Part block(Blocks blocks, int owner) {
            return new Part(data, blocks.offset(owner), blocks.count(owner));
        }

        static Span span(Part part) {
            return part == null ? null : part.data.span().slice(part.offset, part.count);
        }
    }

    /// Returns a call with any operation or type, on spans of up to about `bytes`.
    static CollectiveCall random(Comm comm, Form form, int bytes, SplittableRandom agreed) {
        CollectiveOperation operation;
        if (!form.combines()) operation = CollectiveOperation.none(pick(CollectiveOperation.TYPES, agreed));
        else operation = pick(agreed.nextBoolean() ? CollectiveOperation.BUILT_IN : CollectiveOperation.USERS, agreed);
        return new CollectiveCall(comm, form, operation, bytes, agreed.nextLong());
    }

    /// Returns a call on 8-byte elements, for large spans: checking an element costs the same whatever its size.
    static CollectiveCall wide(Comm comm, Form form, int bytes, SplittableRandom agreed) {
        return new CollectiveCall(
                comm, form, CollectiveOperation.USERS.get(agreed.nextInt(3, 5)), bytes, agreed.nextLong());
    }

    /// Runs a call of every form, to show that a communicator works.
    static void runEveryForm(Comm comm, int bytes, SplittableRandom agreed) {
        comm.barrier();
        for (Form form : Form.values()) random(comm, form, bytes, agreed).run();
    }

    static <T> T pick(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }

    CollectiveCall(Comm comm, Form form, CollectiveOperation operation, int bytes, long seed) {
        this.comm = comm;
        this.form = form;
        this.operation = operation;
        this.seed = seed;
        collective = form.even();
        rank = comm.rank();
        SplittableRandom agreed = new SplittableRandom(seed);
        own = new SplittableRandom(seed + 1 + rank);
        root = agreed.nextInt(comm.size());
        symmetric = agreed.nextBoolean();
        int blocks = form.hasInBlocks() || form.hasOutBlocks() ? comm.size() : 1;
        records = Math.ceilDiv(
                bytes, blocks * operation.width() * operation.type().bytes());

        boolean hasIn = rank == root || (collective != Form.SCATTER && collective != Form.BROADCAST);
        boolean hasOut = rank == root || (collective != Form.GATHER && collective != Form.REDUCE);
        boolean mayBeInPlace = hasIn && hasOut && (form != Form.UNEVEN_ALL_TO_ALL || symmetric);
        inPlace = mayBeInPlace && (collective == Form.BROADCAST || own.nextInt(3) == 0);
        inBlocks = hasIn && form.hasInBlocks() ? layOut(to -> count(rank, to)) : null;
        if (inPlace && collective == Form.ALL_TO_ALL) outBlocks = inBlocks;
        else outBlocks = hasOut && form.hasOutBlocks() ? layOut(from -> count(from, rank)) : null;

        if (inPlace && inBlocks == null) {
            out = allocate(outBlocks);
            in = outBlocks == null ? out : out.block(outBlocks, rank);
        } else if (inPlace) {
            in = allocate(inBlocks);
            out = outBlocks == null ? in.block(inBlocks, rank) : in;
        } else {
            in = hasIn ? allocate(inBlocks) : null;
            out = hasOut ? allocate(outBlocks) : null;
        }
        if (hasIn) fillInput();
        allocated.forEach(CollectiveData::store);
        if (hasOut) expectOutput();
    }

    /// Makes the blocking call and checks it.
    void run() {
        Span from = Part.span(in);
        Span to = Part.span(out);
        Op op = operation.op();
        switch (form) {
            case BROADCAST -> comm.broadcast(to, root);
            case REDUCE -> comm.reduce(from, to, op, root);
            case ALL_REDUCE -> comm.allReduce(from, to, op);
            case SCAN -> comm.scan(from, to, op);
            case EXCLUSIVE_SCAN -> comm.exclusiveScan(from, to, op);
            case GATHER -> comm.gather(from, to, root);
            case UNEVEN_GATHER -> comm.gather(from, to, outBlocks, root);
            case SCATTER -> comm.scatter(from, to, root);
            case UNEVEN_SCATTER -> comm.scatter(from, inBlocks, to, root);
            case ALL_GATHER -> comm.allGather(from, to);
            case UNEVEN_ALL_GATHER -> comm.allGather(from, to, outBlocks);
            case ALL_TO_ALL -> comm.allToAll(from, to);
            case UNEVEN_ALL_TO_ALL -> comm.allToAll(from, inBlocks, to, outBlocks);
            case REDUCE_SCATTER -> comm.reduceScatter(from, to, op);
            case UNEVEN_REDUCE_SCATTER -> comm.reduceScatter(from, inBlocks, to, op);
        }
        verify();
    }

    /// Starts the call, and returns what waits for it and checks it.
    Runnable start() {
        Span from = Part.span(in);
        Span to = Part.span(out);
        Op op = operation.op();
        Request request = switch (form) {
            case BROADCAST -> comm.startBroadcast(to, root);
            case REDUCE -> comm.startReduce(from, to, op, root);
            case ALL_REDUCE -> comm.startAllReduce(from, to, op);
            case SCAN -> comm.startScan(from, to, op);
            case EXCLUSIVE_SCAN -> comm.startExclusiveScan(from, to, op);
            case GATHER -> comm.startGather(from, to, root);
            case UNEVEN_GATHER -> comm.startGather(from, to, outBlocks, root);
            case SCATTER -> comm.startScatter(from, to, root);
            case UNEVEN_SCATTER -> comm.startScatter(from, inBlocks, to, root);
            case ALL_GATHER -> comm.startAllGather(from, to);
            case UNEVEN_ALL_GATHER -> comm.startAllGather(from, to, outBlocks);
            case ALL_TO_ALL -> comm.startAllToAll(from, to);
            case UNEVEN_ALL_TO_ALL -> comm.startAllToAll(from, inBlocks, to, outBlocks);
            case REDUCE_SCATTER -> comm.startReduceScatter(from, to, op);
            case UNEVEN_REDUCE_SCATTER -> comm.startReduceScatter(from, inBlocks, to, op);
        };
        return () -> {
            request.await();
            verify();
        };
    }

    private void verify() {
        for (CollectiveData data : allocated) {
            data.verify(this);
            data.close();
        }
    }

    /// Returns the number of elements that go from one rank to another.
    private long count(int from, int to) {
        if (!form.isUneven()) return (long) records * operation.width();
        long bits;
        if (collective != Form.ALL_TO_ALL) bits = bits(form.hasInBlocks() ? to : from, 0, -1);
        else bits = symmetric ? bits(Math.min(from, to), Math.max(from, to), -1) : bits(from, to, -1);
        return bits % 4 == 0 ? 0 : Math.floorMod(bits >> 8, records + 1L) * operation.width();
    }

    /// Lays per-rank blocks out in any order, with gaps of whole records.
    private Blocks layOut(IntToLongFunction countOf) {
        long[] counts = IntStream.range(0, comm.size()).mapToLong(countOf).toArray();
        if (!form.isUneven()) return Blocks.of(counts);
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, comm.size()).boxed().toList());
        Collections.shuffle(order, own);
        long[] offsets = new long[counts.length];
        long next = 0;
        for (int owner : order) {
            if (counts[owner] == 0) continue;
            offsets[owner] = next + own.nextLong(2) * operation.width();
            next = offsets[owner] + counts[owner];
        }
        return Blocks.at(counts, offsets);
    }

    private Part allocate(Blocks blocks) {
        int count = (int) (blocks == null ? count(rank, rank) : blocks.extent());
        Type type = operation.type();
        allocated.add(new CollectiveData(comm, pick(List.of(Kind.values()), own), type, count));
        return new Part(allocated.getLast(), 0, count);
    }

    private void fillInput() {
        for (int block = 0; block < (inBlocks == null ? 1 : comm.size()); block++) {
            Part part = inBlocks == null ? in : in.block(inBlocks, block);
            expectCopy(part, rank, block);
        }
    }

    private void expectOutput() {
        int block = form.hasInBlocks() ? rank : 0;
        if (form.combines()) {
            int ranks = collective == Form.SCAN ? rank + 1 : collective == Form.EXCLUSIVE_SCAN ? rank : comm.size();
            if (ranks > 0) expectFold(ranks, block);
        } else if (outBlocks == null) {
            expectCopy(out, root, block);
        } else {
            for (int from = 0; from < comm.size(); from++) expectCopy(out.block(outBlocks, from), from, block);
        }
    }

    private void expectCopy(Part part, int from, int block) {
        part.data.expect(part.offset, input(from, block, part.count));
    }

    private void expectFold(int ranks, int block) {
        long[] result = input(0, block, out.count);
        for (int from = 1; from < ranks; from++) operation.fold(result, input(from, block, out.count));
        out.data.expect(out.offset, result);
    }

    /// Each block of each rank is a stretch of the noise that starts at a place of its own.
    private long[] input(int from, int block, long count) {
        int start = Math.floorMod(bits(from, block, 0), NOISE_STARTS);
        long[] input = Arrays.copyOfRange(noise(NOISE_STARTS + (int) count), start, start + (int) count);
        operation.makeElementsOf(input);
        return input;
    }

    /// Returns at least `length` random numbers, the same on every rank. Copying them is much quicker than making them.
    private static synchronized long[] noise(int length) {
        if (noise.length < length) {
            int made = noise.length;
            noise = Arrays.copyOf(noise, length);
            for (int i = made; i < length; i++) noise[i] = mix(i);
        }
        return noise;
    }

    private long bits(int from, int block, long index) {
        return mix(seed + ((long) from << 48) + ((long) block << 32) + index);
    }

    private static long mix(long number) {
        long mixed = number * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ mixed >>> 31) * 0xD1342543DE82EF95L;
        return mixed ^ mixed >>> 32;
    }

    @Override
    public String toString() {
        return "%s, %s, %d records, root %d, on rank %d of %d%s"
                .formatted(form, operation, records, root, rank, comm.size(), inPlace ? " in place" : "");
    }
}
