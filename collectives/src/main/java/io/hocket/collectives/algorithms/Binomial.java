package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Region.Buffer;
import io.hocket.collectives.plan.Shape;

/// Binomial tree algorithms.
///
/// Idea: going down, the number of ranks that have the data doubles in each round; going up, the number that still
/// hold some halves. An allreduce or a barrier goes up and then down.
/// Cost: L rounds and p - 1 messages in all, or twice that for up and down. A rank sends at most Ln bytes in a
/// broadcast or an allreduce, and n otherwise. An inner rank needs scratch space for n in a reduce, and for its
/// subtree's blocks in a gather or a scatter.
/// Use for small n and many ranks.
/// Gather and scatter need equal counts, because inner ranks are not told the others' counts.
final class Binomial extends Planner {
    private final Tree tree;

    Binomial(Shape shape) {
        super(shape);
        tree = Tree.binomial(rank, size, root);
    }

    static boolean supports(Shape shape) {
        return switch (shape.collective()) {
            case BARRIER, BROADCAST, REDUCE, ALL_REDUCE -> true;
            case GATHER, SCATTER -> !shape.uneven();
            default -> false;
        };
    }

    @Override
    void addSteps() {
        switch (shape.collective()) {
            case BARRIER -> barrier();
            case BROADCAST -> tree.broadcast(this, Pieces.whole(shape));
            case REDUCE -> tree.reduce(this, Pieces.whole(shape));
            case ALL_REDUCE -> allReduce();
            case GATHER -> gather();
            case SCATTER -> scatter();
            default -> throw unsupported();
        }
    }

    private void barrier() {
        for (int child : tree.children()) plan.receiveSignal(child);
        plan.await();
        if (!tree.isRoot()) {
            plan.receiveSignal(tree.parent());
            plan.signal(tree.parent());
            plan.await();
        }
        for (int child : tree.children().reversed()) plan.signal(child);
    }

    private void allReduce() {
        tree.reduce(this, Pieces.whole(shape));
        plan.await();
        tree.broadcast(this, Pieces.whole(shape));
    }

    private void gather() {
        Region held = tree.isRoot() ? data.blocks(Buffer.OUT, 0, size) : staging(data.in());
        for (int child : tree.children()) plan.receive(child, subtreeIn(held, child));
        plan.copy(data.in(), tree.isRoot() ? data.outBlock(rank) : held.slice(0, shape.count()));
        plan.await();
        if (!tree.isRoot()) plan.send(tree.parent(), held);
    }

    private void scatter() {
        Region held = tree.isRoot() ? data.blocks(Buffer.IN, 0, size) : staging(data.out());
        if (!tree.isRoot()) plan.receive(tree.parent(), held);
        plan.await();
        for (int child : tree.children().reversed()) plan.send(child, subtreeIn(held, child));
        plan.copy(tree.isRoot() ? data.inBlock(rank) : held.slice(0, shape.count()), data.out());
    }

    /// Returns where a rank other than the root holds its subtree's blocks, of which its own is the first.
    private Region staging(Region own) {
        return tree.children().isEmpty() ? own : scratch(0, subtreeRecords(rank, tree.parent()));
    }

    private Region subtreeIn(Region held, int child) {
        int firstHeld = tree.isRoot() ? 0 : rank;
        return held.slice((child - firstHeld) * shape.count(), subtreeRecords(child, rank));
    }

    /// A subtree is the widest aligned group that its leader's parent is not in.
    private long subtreeRecords(int leader, int parent) {
        return Math.min(Integer.highestOneBit(leader ^ parent), size - leader) * shape.count();
    }
}
