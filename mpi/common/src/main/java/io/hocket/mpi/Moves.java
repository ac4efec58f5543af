package io.hocket.mpi;

import io.hocket.Comm;
import io.hocket.Request;
import io.hocket.Type;
import io.hocket.collectives.DisagreementException;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import io.hocket.runtime.Extensions;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// The collectives that only move data. Each returns a request, unless it is to `wait`.
///
/// With equal counts they are the engine's, on bytes, because ranks may describe the same data with different types.
/// The rest are an [Exchange].
/// Data that a rank has no use for is null, and so is the one block of a call in place.
public final class Moves {
    private final Endpoint endpoint;
    private final @Nullable Comm comm;
    private final int rank;
    private final int peers;

    Moves(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.comm = endpoint.intra;
        this.rank = endpoint.rank();
        this.peers = endpoint.peers();
    }

    public void barrier() {
        if (comm != null) comm.barrier();
        else startBarrier().await();
    }

    public Request startBarrier() {
        return Extensions.startBarrier(endpoint.messages());
    }

    public @Nullable Request broadcast(boolean wait, Data data, int root) {
        boolean atRoot = endpoint.isRoot(root);
        if (comm == null) return scatterBlocks("broadcast", wait, atRoot ? data.forAll(peers) : null, data, root);
        if (!wait) return comm.startBroadcast(data.bytes(), root);
        try {
            comm.broadcast(data.bytes(), root);
            return null;
        } catch (DisagreementException e) {
            checkRepeatable(e);
            return scatterBlocks(
                    "broadcast with unequal counts",
                    true,
                    atRoot ? data.forAll(peers) : null,
                    atRoot ? null : data,
                    root);
        }
    }

    /// Gathers blocks like `out` at the root.
    public @Nullable Request gather(boolean wait, @Nullable Data in, @Nullable Data out, int root) {
        if (comm == null) return gather(wait, in, out == null ? null : out.blocks(peers), root);
        Memory whole = out == null ? null : out.times(peers).bytes();
        Memory own = whole == null ? Objects.requireNonNull(in).bytes() : source(in, whole);
        if (!wait) return comm.startGather(own, whole, root);
        try {
            if (out == null
                    || own.bytes() * peers == Objects.requireNonNull(whole).bytes()) comm.gather(own, whole, root);
            else gatherIntoOtherSize(comm, own, out);
            return null;
        } catch (DisagreementException e) {
            checkRepeatable(e);
            return gatherBlocks("gather with unequal counts", true, in, out == null ? null : out.blocks(peers), root);
        }
    }

    /// The other ranks may all send as much as the root, and then nothing tells them that its blocks differ.
    private void gatherIntoOtherSize(Comm ranks, Memory own, Data out) {
        Memory packed = Spans.scratch(Type.BYTE, own.bytes() * peers);
        ranks.gather(Spans.copyOf(own), packed, rank);
        for (int from = 0; from < peers; from++) {
            fill(out.block(from * out.count(), out.count()).bytes(), packed.slice(from * own.bytes(), own.bytes()));
        }
    }

    private void scatterIntoOtherSize(Comm ranks, Memory whole, Memory own) {
        Memory block = Spans.scratch(Type.BYTE, whole.bytes() / peers);
        ranks.scatter(whole, block, rank);
        fill(own, block);
    }

    private static void fill(Memory target, Memory block) {
        if (block.bytes() > target.bytes()) {
            throw ErrorClass.TRUNCATE.error("a block has %d bytes, but the root's receive count has room for %d"
                    .formatted(block.bytes(), target.bytes()));
        }
        Memory.copy(block, 0, Memory.writable(target), 0, block.bytes());
    }

    /// Deals blocks like `in` from the root.
    public @Nullable Request scatter(boolean wait, @Nullable Data in, @Nullable Data out, int root) {
        if (comm == null) return scatter(wait, in == null ? null : in.blocks(peers), out, root);
        Memory whole = in == null ? null : in.times(peers).bytes();
        Memory own = out != null ? out.bytes() : ownBlock(Objects.requireNonNull(whole));
        if (whole != null && !canBeUsedTogether(own, whole, rank * own.bytes())) whole = Spans.copyOf(whole);
        if (!wait) return comm.startScatter(whole, own, root);
        try {
            if (whole == null || own.bytes() * peers == whole.bytes()) comm.scatter(whole, own, root);
            else scatterIntoOtherSize(comm, whole, own);
            return null;
        } catch (DisagreementException e) {
            checkRepeatable(e);
            return scatterBlocks("scatter with unequal counts", true, in == null ? null : in.blocks(peers), out, root);
        }
    }

    public @Nullable Request allGather(boolean wait, @Nullable Data in, Data out) {
        if (comm == null) return allGather(wait, in, out.blocks(peers));
        Memory whole = out.times(peers).bytes();
        if (!wait) return comm.startAllGather(source(in, whole), whole);
        comm.allGather(source(in, whole), whole);
        return null;
    }

    public @Nullable Request allToAll(boolean wait, Data in, Data out) {
        if (comm == null) return allToAll(wait, in.blocks(peers), out.blocks(peers));
        Memory target = out.times(peers).bytes();
        Memory source = apart(in.times(peers).bytes(), target, 0);
        if (!wait) return comm.startAllToAll(source, target);
        comm.allToAll(source, target);
        return null;
    }

    /// Programs often give a receive count that is too large, which MPI forbids and its implementations allow. The
    /// engine has then failed the call on every rank before any data moved, and they repeat it as an [Exchange].
    private static void checkRepeatable(DisagreementException failure) {
        if (!failure.hasSameOutline()) throw failure; // Some rank would not take part.
    }

    private Memory source(@Nullable Data in, Memory whole) {
        return in == null ? ownBlock(whole) : apart(in.bytes(), whole, rank * (whole.bytes() / peers));
    }

    private Memory ownBlock(Memory whole) {
        long count = whole.count() / peers;
        return whole.slice(rank * count, count);
    }

    /// Returns `in`, or a copy if it overlaps `out` other than as its part from byte `at` on.
    static Memory apart(Memory in, Memory out, long at) {
        return canBeUsedTogether(in, out, at) ? in : Spans.copyOf(in);
    }

    /// The engine copies between two arrays only if they are of one class, and a `boolean[]` may be viewed as bytes.
    private static boolean canBeUsedTogether(Memory part, Memory whole, long at) {
        if (part.array() instanceof boolean[] != whole.array() instanceof boolean[]) return false;
        return !part.overlaps(whole) || part.isPartOf(whole, at);
    }

    /// Gathers into a block for each rank.
    public @Nullable Request gather(boolean wait, @Nullable Data in, Data @Nullable [] out, int root) {
        return gatherBlocks("gatherv", wait, in, out, root);
    }

    private @Nullable Request gatherBlocks(
            String name, boolean wait, @Nullable Data in, Data @Nullable [] out, int root) {
        Exchange exchange = new Exchange(endpoint, name).withRoot(root);
        if (out != null) receiveFromAll(exchange, out, in == null);
        if (in != null && root >= 0) exchange.send(outgoing(in, out), root, 0);
        return exchange.run(wait);
    }

    /// Deals out a block for each rank.
    public @Nullable Request scatter(boolean wait, Data @Nullable [] in, @Nullable Data out, int root) {
        return scatterBlocks("scatterv", wait, in, out, root);
    }

    private @Nullable Request scatterBlocks(
            String name, boolean wait, Data @Nullable [] in, @Nullable Data out, int root) {
        Exchange exchange = new Exchange(endpoint, name).withRoot(root);
        if (out != null && root >= 0) exchange.receive(out.typed(), root, 0);
        Data[] written = out == null || root < 0 ? null : new Data[] {out};
        for (int to = 0; in != null && to < peers; to++) {
            if (comm == null || out != null || to != rank) exchange.send(outgoing(in[to], written), to, 0);
        }
        return exchange.run(wait);
    }

    public @Nullable Request allGather(boolean wait, @Nullable Data in, Data[] out) {
        if (in == null) endpoint.comm();
        Exchange exchange = new Exchange(endpoint, "allGatherv");
        receiveFromAll(exchange, out, in == null);
        Memory own = in == null ? out[rank].typed() : outgoing(in, out);
        for (int step = in == null ? 1 : 0; step < peers; step++) exchange.send(own, (rank + step) % peers, 0);
        return exchange.run(wait);
    }

    public @Nullable Request allToAll(boolean wait, Data[] in, Data[] out) {
        Exchange exchange = new Exchange(endpoint, "allToAllv");
        receiveFromAll(exchange, out, false);
        for (int step = 0; step < peers; step++) {
            int to = (rank + step) % peers;
            exchange.send(outgoing(in[to], out), to, 0);
        }
        return exchange.run(wait);
    }

    /// Sends a block to each destination of a topology, and receives one from each source. The functions make that many
    /// blocks.
    public @Nullable Request amongNeighbours(
            String name, boolean wait, Topology topology, IntFunction<Data[]> inBlocks, IntFunction<Data[]> outBlocks) {
        // On a ring of one or two, both neighbours are the same rank. What goes down arrives from above.
        int lanes = topology instanceof Topology.Cartesian ? 1 : 0;
        Exchange exchange = new Exchange(endpoint, name);
        int[] sources = topology.sources(rank);
        int[] destinations = topology.destinations(rank);
        Data[] in = inBlocks.apply(destinations.length);
        Data[] out = outBlocks.apply(sources.length);
        for (int i = 0; i < sources.length; i++) exchange.receive(out[i].typed(), sources[i], ~i & lanes);
        for (int i = 0; i < destinations.length; i++) exchange.send(outgoing(in[i], out), destinations[i], i & lanes);
        // Halos are exchanged often, so their messages travel while the ranks compare their calls.
        Request started = Objects.requireNonNull(exchange.run(false));
        if (!wait) return started;
        started.await();
        return null;
    }

    private void receiveFromAll(Exchange exchange, Data[] out, boolean inPlace) {
        for (int from = 0; from < peers; from++) {
            if (comm == null || !inPlace || from != rank) exchange.receive(out[from].typed(), from, 0);
        }
    }

    /// Programs often pass one buffer for both directions, so what they send from it is copied first.
    private static Memory outgoing(Data in, Data @Nullable [] written) {
        boolean sameBuffer = written != null && written.length > 0 && Views.isSame(in.buffer(), written[0].buffer());
        return sameBuffer ? Spans.copyOf(in.typed()) : in.typed();
    }
}
