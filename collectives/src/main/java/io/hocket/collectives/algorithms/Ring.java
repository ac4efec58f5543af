package io.hocket.collectives.algorithms;

import io.hocket.collectives.algorithms.Pieces.Piece;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Shape;
import java.util.List;

/// Ring algorithms, with the pairwise all-to-all and the chain scan.
///
/// Idea: cut the data into p blocks. To reduce-scatter, each rank passes a block to the right and folds in one from
/// the left, until it holds its own, finished. To allgather, finished blocks go round in the same way. An allreduce is
/// one and then the other. In an all-to-all each rank has one partner a round; a scan goes from rank 0 upwards.
/// Cost: p - 1 rounds (all-to-all p, allreduce 2(p - 1)) of one message; each rank sends at most n bytes (allreduce
/// 2n). Blocks that are folded or swapped go in pieces if large, and the rounds repeat for each piece. Scratch space is
/// two pieces in a reduce-scatter, one in an all-to-all in place, and n in an exclusive scan.
/// Use for large n, when each rank has a core.
/// Allreduce and reduce-scatter need a commutative operation, because each block starts its fold at a different rank.
final class Ring extends Planner {
    Ring(Shape shape) {
        super(shape);
    }

    static boolean supports(Shape shape) {
        return switch (shape.collective()) {
            case ALL_GATHER, ALL_TO_ALL, SCAN, EXCLUSIVE_SCAN -> true;
            case ALL_REDUCE, REDUCE_SCATTER -> shape.commutative();
            default -> false;
        };
    }

    @Override
    void addSteps() {
        switch (shape.collective()) {
            case ALL_GATHER -> allGather(new Piece(0, data.longest(data::outBlock)), data.in());
            case ALL_TO_ALL -> allToAll();
            case SCAN, EXCLUSIVE_SCAN -> ChainScan.add(this, Pieces.whole(shape));
            case REDUCE_SCATTER -> pieces().forEach(this::reduceScatter);
            case ALL_REDUCE -> pieces().forEach(this::allReduce);
            default -> throw unsupported();
        }
    }

    private void allReduce(Piece piece) {
        allGather(piece, reduceScatter(piece));
    }

    /// Returns where this rank's finished piece lies.
    private Region reduceScatter(Piece piece) {
        long slotLength = Math.min(piece.length(), data.longestInBlock());
        Region outgoing = piece.of(data.inBlock(around(-1)));
        for (int round = 0; round < size - 1; round++) {
            int owner = around(-2 - round);
            Region operand = piece.of(data.inBlock(owner));
            Region partial;
            if (shape.collective() == Collective.ALL_REDUCE) partial = piece.of(data.outBlock(owner));
            else if (owner == rank) partial = piece.of(data.out());
            else partial = scratch(round % 2 * slotLength, operand.count());
            plan.receiveAndFold(around(-1), operand, partial, true);
            plan.send(around(1), outgoing);
            plan.await();
            outgoing = partial;
        }
        return outgoing;
    }

    private void allGather(Piece piece, Region own) {
        Region outgoing = own;
        for (int round = 0; round < size - 1; round++) {
            Region incoming = piece.of(data.outBlock(around(-1 - round)));
            plan.receive(around(-1), incoming);
            plan.send(around(1), outgoing);
            if (round == 0) plan.copy(own, piece.of(data.outBlock(rank)));
            plan.await();
            outgoing = incoming;
        }
    }

    /// Partners are the ranks that add up to the round, modulo p. Each is the other's partner, as a swap in place
    /// needs.
    private void allToAll() {
        for (int round = 1; round <= size; round++) {
            int partner = Math.floorMod(round - rank, size);
            if (partner == rank) plan.copy(data.inBlock(rank), data.outBlock(rank));
            else BlockSwap.add(plan, data, partner);
        }
    }

    private List<Piece> pieces() {
        return Pieces.forRounds(shape, data.longestInBlock(), 1);
    }
}
