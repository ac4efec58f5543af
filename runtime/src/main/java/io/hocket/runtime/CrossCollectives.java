package io.hocket.runtime;

import io.hocket.Blocks;
import io.hocket.HocketException;
import io.hocket.Intercomm;
import io.hocket.Op;
import io.hocket.RankFailedException;
import io.hocket.Span;
import io.hocket.core.memory.Memory;
import io.hocket.core.reduce.Operator;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/// The collectives of an intercommunicator. Each is an all-to-all of both groups in which only some blocks between the
/// groups have data, so that needs no rank to know the root, and compares all counts. A reduction first folds within
/// its group.
abstract class CrossCollectives implements Intercomm {
    private static final Span NOTHING = Span.of(new byte[0]);

    /// A span, and the part of it that goes to, or comes from, each remote rank.
    private record Parts(Span span, IntToLongFunction count, IntToLongFunction offset) {
        static final Parts NONE = new Parts(NOTHING, _ -> 0, _ -> 0);
    }

    final Communicator all;
    private final int rank;
    private final int size;
    private final int remoteFrom;
    private @Nullable Communicator group;

    CrossCollectives(Communicator all, int firstSize) {
        boolean first = all.rank() < firstSize;
        this.all = all;
        this.rank = first ? all.rank() : all.rank() - firstSize;
        this.size = first ? firstSize : all.size() - firstSize;
        this.remoteFrom = first ? firstSize : 0;
    }

    @Override
    public final int rank() {
        return rank;
    }

    @Override
    public final int size() {
        return size;
    }

    @Override
    public final int remoteSize() {
        return all.size() - size;
    }

    /// Returns the communicators that closing this closes.
    final List<Communicator> communicators() {
        return group == null ? List.of(all) : List.of(all, group);
    }

    @Override
    public final void barrier() {
        all.barrier();
    }

    @Override
    public final void broadcast(@Nullable Span span, int root) {
        checkRoot("broadcast", root);
        run("broadcast", root == ROOT ? toEach(span) : Parts.NONE, root >= 0 ? toOne(span, root) : Parts.NONE);
    }

    @Override
    public final void gather(@Nullable Span in, @Nullable Span out, int root) {
        checkRoot("gather", root);
        run("gather", root >= 0 ? toOne(in, root) : Parts.NONE, root == ROOT ? dealt(out) : Parts.NONE);
    }

    @Override
    public final void scatter(@Nullable Span in, @Nullable Span out, int root) {
        checkRoot("scatter", root);
        run("scatter", root == ROOT ? dealt(in) : Parts.NONE, root >= 0 ? toOne(out, root) : Parts.NONE);
    }

    @Override
    public final void allGather(Span in, Span out) {
        run("allGather", toEach(in), dealt(out));
    }

    @Override
    public final void allToAll(Span in, Span out) {
        run("allToAll", dealt(in), dealt(out));
    }

    @Override
    public final void allToAll(Span in, Blocks inBlocks, Span out, Blocks outBlocks) {
        run("allToAll", inBlocks(in, inBlocks), inBlocks(out, outBlocks));
    }

    @Override
    public final void reduce(@Nullable Span in, @Nullable Span out, Op op, int root) {
        checkRoot("reduce", root);
        Parts incoming = root == ROOT ? toOne(out, 0) : Parts.NONE;
        foldAndRun("reduce", root >= 0 ? Memory.readable(in) : null, op, result -> toOne(result, root), incoming);
    }

    @Override
    public final void allReduce(Span in, Span out, Op op) {
        foldAndRun("allReduce", Memory.readable(in), op, CrossCollectives::toEach, toOne(out, 0));
    }

    @Override
    public final void reduceScatter(Span in, Span out, Op op) {
        foldAndRun("reduceScatter", dealt(in).span, op, this::dealt, toOne(out, 0));
    }

    private void foldAndRun(String name, @Nullable Span in, Op op, Function<Span, Parts> outgoing, Parts incoming) {
        if (in != null) Operator.checked(op, in.type(), in.count());
        all.agreeOn(name + " between groups, operation " + op);
        if (group == null) group = all.split(name, remoteFrom, 0);
        try (Arena arena = Arena.ofConfined()) {
            Span result = in == null || rank != 0
                    ? null
                    : Span.of(arena.allocate(in.count() * in.type().bytes(), Long.BYTES), in.type());
            HocketException failure = null;
            try {
                if (in != null) group.reduce(in, result, op, 0);
            } catch (HocketException e) {
                failure = e;
            }
            // The other group must not be left waiting for a result that will not come.
            boolean anyFailed = all.allReduce(failure == null ? 0 : 1, Op.MAX) != 0;
            if (failure != null) throw failure;
            if (anyFailed) throw error(name + " failed on another rank");
            exchange(name, result == null ? Parts.NONE : outgoing.apply(result), incoming);
        }
    }

    private void run(String name, Parts outgoing, Parts incoming) {
        all.agreeOn(name + " between groups");
        exchange(name, outgoing, incoming);
    }

    private void exchange(String name, Parts outgoing, Parts incoming) {
        try {
            all.allToAll(outgoing.span, blocks(outgoing), incoming.span, blocks(incoming));
        } catch (RankFailedException e) {
            throw e;
        } catch (HocketException e) {
            throw new HocketException(
                    "rank %d: %s between groups failed. With ranks numbered as by merge: %s"
                            .formatted(rank, name, e.getMessage()),
                    e);
        }
    }

    private Blocks blocks(Parts parts) {
        long[] counts = new long[all.size()];
        long[] offsets = new long[all.size()];
        for (int remote = 0; remote < remoteSize(); remote++) {
            counts[remoteFrom + remote] = parts.count.applyAsLong(remote);
            offsets[remoteFrom + remote] = parts.offset.applyAsLong(remote);
        }
        return Blocks.at(counts, offsets);
    }

    private static Parts toEach(@Nullable Span span) {
        Span whole = Memory.readable(span);
        return new Parts(whole, _ -> whole.count(), _ -> 0);
    }

    private static Parts toOne(@Nullable Span span, int chosen) {
        Span whole = Memory.readable(span);
        return new Parts(whole, remote -> remote == chosen ? whole.count() : 0, _ -> 0);
    }

    private Parts dealt(@Nullable Span span) {
        Span whole = Memory.readable(span);
        if (whole.count() % remoteSize() != 0)
            throw error("cannot cut a %s into equal parts for %d remote ranks".formatted(whole, remoteSize()));
        long count = whole.count() / remoteSize();
        return new Parts(whole, _ -> count, remote -> remote * count);
    }

    private Parts inBlocks(Span span, Blocks blocks) {
        if (blocks.size() != remoteSize())
            throw error("allToAll needs a block for each of the %d remote ranks, but has %s"
                    .formatted(remoteSize(), blocks));
        return new Parts(span, blocks::count, blocks::offset);
    }

    private void checkRoot(String name, int root) {
        if (root == ROOT || root == NO_RANK || (root >= 0 && root < remoteSize())) return;
        throw error("%s has root %d, but the choices are ROOT, NO_RANK and the remote ranks 0 to %d"
                .formatted(name, root, remoteSize() - 1));
    }

    private HocketException error(String problem) {
        return new HocketException("rank " + rank + ": " + problem);
    }
}
