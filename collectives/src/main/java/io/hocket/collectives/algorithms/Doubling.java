package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Region.Buffer;
import io.hocket.collectives.plan.Shape;

/// Recursive doubling, and the dissemination barrier.
///
/// Idea: in each round a rank passes all it knows to a rank twice as far away as in the last, so what it knows doubles.
/// In an allreduce or an allgather, partners swap; both fold the same operands in the same order. In scans and
/// barriers, ranks send upwards and hear from below. An exclusive scan first moves the inputs up by one rank.
/// Cost: L rounds of one message; one more in an exclusive scan, and in an allreduce or allgather if p is no power of
/// two. A rank sends at most Ln bytes (in an allgather n, or 3n if p is no power of two), and needs scratch space for
/// n if it folds.
/// Use for small n, when each rank has a core.
/// An allgather needs equal counts, so that the blocks of a run of ranks make one message.
final class Doubling extends Planner {
    private static final int NOBODY = -1;

    private final Hypercube cube = new Hypercube(rank, size);

    Doubling(Shape shape) {
        super(shape);
    }

    static boolean supports(Shape shape) {
        return switch (shape.collective()) {
            case BARRIER, ALL_REDUCE, SCAN, EXCLUSIVE_SCAN -> true;
            case ALL_GATHER -> !shape.uneven();
            default -> false;
        };
    }

    @Override
    void addSteps() {
        switch (shape.collective()) {
            case BARRIER -> barrier();
            case ALL_REDUCE -> cube.allReduce(this, home(cube.dimensions()), this::allReduce);
            case ALL_GATHER -> cube.run(this, data.blocks(Buffer.OUT, 0, size), this::allGather);
            case SCAN -> scan(0, data.in());
            case EXCLUSIVE_SCAN -> exclusiveScan();
            default -> throw unsupported();
        }
    }

    private void barrier() {
        for (int distance = 1; distance < size; distance *= 2) {
            plan.receiveSignal(around(-distance));
            plan.signal(around(distance));
            plan.await();
        }
    }

    private void allReduce(Region own) {
        Region partial = own;
        for (int round = 0; round < cube.dimensions(); round++) {
            int partner = cube.partner(1 << round);
            partial = sendAndFold(partner, partner, partial, cube.dimensions() - round - 1);
        }
    }

    private void allGather() {
        Region outgoing = data.in();
        if (cube.isPaired()) {
            plan.receive(rank - 1, data.outBlock(rank - 1));
            plan.copy(data.in(), data.outBlock(rank));
            plan.await();
            outgoing = blocksOfGroup(cube.corner(), 1);
        }
        for (int width = 1; width < cube.corners(); width *= 2) {
            plan.receive(cube.partner(width), blocksOfGroup(cube.corner() ^ width, width));
            plan.send(cube.partner(width), outgoing);
            plan.copy(outgoing, blocksOfGroup(cube.corner(), width));
            plan.await();
            outgoing = blocksOfGroup(cube.corner(), 2 * width);
        }
    }

    /// Returns the blocks of the aligned group of `width` corners that includes this one.
    private Region blocksOfGroup(int corner, int width) {
        int first = corner & -width;
        return data.blocks(Buffer.OUT, cube.firstRank(first), cube.firstRank(first + width));
    }

    private void exclusiveScan() {
        if (rank == 0) {
            plan.send(1, data.in());
            return;
        }
        Region shifted = home(foldsInScan(1));
        if (rank < size - 1) {
            Region outgoing = shifted.equals(data.in()) ? scratch(0, shape.count()) : data.in();
            plan.copy(data.in(), outgoing);
            plan.send(rank + 1, outgoing);
        }
        plan.receive(rank - 1, shifted);
        plan.await();
        scan(1, shifted);
    }

    /// Scans among the ranks from `first` upwards.
    private void scan(int first, Region own) {
        Region partial = own;
        int foldsLeft = foldsInScan(first);
        for (int distance = 1; distance < size - first; distance *= 2) {
            int above = rank + distance < size ? rank + distance : NOBODY;
            if (foldsLeft > 0) partial = sendAndFold(above, rank - distance, partial, --foldsLeft);
            else if (above != NOBODY) plan.send(above, partial);
        }
        plan.copy(partial, data.out());
    }

    private int foldsInScan(int first) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(rank - first);
    }

    /// Sends `partial` while folding a message with it, and returns where the result lies.
    private Region sendAndFold(int to, int from, Region partial, int foldsLeft) {
        Region target = home(foldsLeft);
        if (to != NOBODY) plan.send(to, partial);
        if (to == NOBODY || !target.equals(partial)) {
            foldInRankOrder(from, partial, target);
            plan.await();
        } else {
            Region received = scratch(0, shape.count());
            plan.receive(from, received);
            plan.await();
            plan.fold(from < rank ? received : partial, from < rank ? partial : received, target);
        }
        return target;
    }

    /// A result may not overwrite what is being sent, so results alternate between two places and end in the output.
    private Region home(int foldsLeft) {
        return foldsLeft % 2 == 0 ? data.out() : scratch(0, shape.count());
    }
}
