package io.hocket.collectives.algorithms;

import io.hocket.collectives.algorithms.Pieces.Piece;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Shape;
import java.util.List;
import java.util.stream.IntStream;

/// Direct algorithms, for every collective.
///
/// Idea: data goes straight to the rank that needs it, to all peers in the same round. Each rank starts with its
/// neighbour, so that no rank is everybody's first. Reductions and scans give each rank one block to fold for all: one
/// round brings it that block of every input, and a second hands out the results.
/// Cost: one round, or two for reduce, allreduce and scans; up to p - 1 messages a round. A rank sends at most n bytes
/// in each of the two, except the root of a broadcast, which sends (p - 1)n. Large blocks are folded or swapped in
/// pieces, one more round each (two in a scan), with scratch space for one piece from each peer.
/// Use with few ranks, and when ranks outnumber cores, where each round costs a turn of the scheduler.
final class Direct extends Planner {
    Direct(Shape shape) {
        super(shape);
    }

    @Override
    void addSteps() {
        switch (shape.collective()) {
            case BARRIER -> barrier();
            case BROADCAST -> broadcast();
            case REDUCE -> reduce();
            case ALL_REDUCE -> allReduce();
            case GATHER -> gather();
            case SCATTER -> scatter();
            case ALL_GATHER -> allGather();
            case ALL_TO_ALL -> allToAll();
            case REDUCE_SCATTER -> reduceScatter();
            case SCAN, EXCLUSIVE_SCAN -> scan();
        }
    }

    private void barrier() {
        for (int peer : senders()) plan.receiveSignal(peer);
        for (int peer : receivers()) plan.signal(peer);
    }

    private void broadcast() {
        if (rank != root) plan.receive(root, data.out());
        else for (int peer : receivers()) plan.send(peer, data.out());
    }

    private void gather() {
        if (rank != root) {
            plan.send(root, data.in());
            return;
        }
        for (int peer : senders()) plan.receive(peer, data.outBlock(peer));
        plan.copy(data.in(), data.outBlock(rank));
    }

    private void scatter() {
        if (rank != root) {
            plan.receive(root, data.out());
            return;
        }
        for (int peer : receivers()) plan.send(peer, data.inBlock(peer));
        plan.copy(data.inBlock(rank), data.out());
    }

    private void allGather() {
        for (int peer : senders()) plan.receive(peer, data.outBlock(peer));
        for (int peer : receivers()) plan.send(peer, data.in());
        plan.copy(data.in(), data.outBlock(rank));
    }

    private void allToAll() {
        BlockSwap.add(plan, data, receivers());
        plan.copy(data.inBlock(rank), data.outBlock(rank));
    }

    private void reduceScatter() {
        for (Piece piece : pieces()) foldOwnBlock(piece, piece.of(data.out()));
    }

    private void allReduce() {
        for (Piece piece : pieces()) {
            Region result = piece.of(data.outBlock(rank));
            foldOwnBlock(piece, result);
            for (int peer : senders()) plan.receive(peer, piece.of(data.outBlock(peer)));
            for (int peer : receivers()) plan.send(peer, result);
        }
    }

    private void reduce() {
        if (size == 2) {
            // Sharing the work would move half as much data again.
            Tree.binomial(rank, size, root).reduce(this, Pieces.whole(shape));
            return;
        }
        for (Piece piece : pieces()) {
            if (rank == root) {
                foldOwnBlock(piece, piece.of(data.outBlock(rank)));
                for (int peer : senders()) plan.receive(peer, piece.of(data.outBlock(peer)));
            } else {
                Region result = piece.slot(size - 2 + piece.turn(), data.inBlock(rank));
                foldOwnBlock(piece, result);
                plan.send(root, result);
            }
        }
    }

    /// Sends each peer a piece of its block, and folds the pieces of this rank's block outwards from its own, which
    /// keeps rank order. The nearest one is folded as it arrives; the other p - 2 wait in the first scratch slots.
    private void foldOwnBlock(Piece piece, Region result) {
        Region own = data.inBlock(rank);
        int[] peers =
                IntStream.range(1, size).map(i -> i <= rank ? rank - i : i).toArray();
        foldInRankOrder(peers[0], piece.of(own), result);
        for (int i = 1; i < peers.length; i++) plan.receive(peers[i], piece.slot(i - 1, own));
        for (int peer : receivers()) plan.send(peer, piece.of(data.inBlock(peer)));
        plan.await();
        for (int i = 1; i < peers.length; i++) {
            Region received = piece.slot(i - 1, own);
            if (peers[i] < rank) plan.fold(received, result, result);
            else plan.fold(result, received, result);
        }
    }

    private void scan() {
        if (size == 2) {
            ChainScan.add(this, Pieces.whole(shape));
            return;
        }
        boolean inclusive = shape.collective() == Collective.SCAN;
        for (Piece piece : pieces()) {
            plan.await();
            Region[] prefixes = scanOwnBlock(piece, inclusive);
            int lag = inclusive ? 0 : 1;
            for (int peer : receivers()) if (peer > 0) plan.send(peer, prefixes[peer - lag]);
            if (rank == 0) continue;
            for (int peer : senders()) plan.receive(peer, piece.of(data.outBlock(peer)));
            plan.copy(prefixes[rank - lag], piece.of(data.outBlock(rank)));
        }
        if (rank == 0 && inclusive) plan.copy(data.in(), data.out());
    }

    /// Returns where the fold of ranks 0 to i lies, for a piece of this rank's block.
    private Region[] scanOwnBlock(Piece piece, boolean inclusive) {
        Region own = data.inBlock(rank);
        Region[] values = new Region[inclusive ? size : size - 1];
        for (int from = 0; from < values.length; from++) {
            values[from] = from == rank ? piece.of(own) : piece.slot(from, own);
            if (from != rank) plan.receive(from, values[from]);
        }
        if (rank < values.length) for (int peer : receivers()) plan.send(peer, piece.of(data.inBlock(peer)));
        plan.await();
        for (int from = 1; from < values.length; from++) {
            Region prefix = from == rank && inclusive ? piece.of(data.outBlock(rank)) : piece.slot(from, own);
            plan.fold(values[from - 1], values[from], prefix);
            values[from] = prefix;
        }
        return values;
    }

    private List<Piece> pieces() {
        return Pieces.forRounds(shape, data.longestInBlock(), size - 1);
    }

    /// Returns the peers in the order in which this rank sends to them.
    private int[] receivers() {
        return IntStream.range(1, size).map(this::around).toArray();
    }

    /// Returns the peers in the order in which they get to this rank.
    private int[] senders() {
        return IntStream.range(1, size).map(distance -> around(-distance)).toArray();
    }
}
