package io.hocket.collectives.algorithms;

import io.hocket.collectives.algorithms.Pieces.Piece;
import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Shape;
import java.util.ArrayList;
import java.util.List;

/// One rank's place in a tree, and the two ways for data to flow through any tree.
///
/// @param parent the rank above, or [#NONE] at the root
/// @param children the ranks below, in the order in which their data is folded
record Tree(int parent, List<Integer> children) {
    static final int NONE = -1;

    /// Joins aligned groups of 1, 2, 4, ... ranks in pairs. A group is led by the root if that is in it, and otherwise
    /// by its lowest rank. So every subtree is a run of ranks, and folds keep rank order whatever the root.
    static Tree binomial(int rank, int size, int root) {
        List<Integer> children = new ArrayList<>();
        for (int width = 1; width < size; width *= 2) {
            int leader = leader(root, rank, 2 * width);
            if (leader != rank) return new Tree(leader, children);
            int otherGroup = (rank & -width) ^ width;
            if (otherGroup < size) children.add(otherGroup);
        }
        return new Tree(NONE, children);
    }

    private static int leader(int root, int member, int width) {
        int first = member & -width;
        return (root & -width) == first ? root : first;
    }

    /// One chain that starts at the root and goes round the ranks, so that nobody sends data twice.
    static Tree chain(Shape shape) {
        int previous = Math.floorMod(shape.rank() - 1, shape.size());
        int next = (shape.rank() + 1) % shape.size();
        return new Tree(
                shape.rank() == shape.root() ? NONE : previous, next == shape.root() ? List.of() : List.of(next));
    }

    /// Two chains that meet at the root, from the lowest rank and from the highest, so that folds keep rank order.
    static Tree meetingChains(Shape shape) {
        int rank = shape.rank();
        List<Integer> children = new ArrayList<>();
        if (rank <= shape.root() && rank > 0) children.add(rank - 1);
        if (rank >= shape.root() && rank < shape.size() - 1) children.add(rank + 1);
        return new Tree(rank == shape.root() ? NONE : rank + Integer.signum(shape.root() - rank), children);
    }

    boolean isRoot() {
        return parent == NONE;
    }

    /// Passes the root's output down, receiving each piece while sending the one before.
    void broadcast(Planner call, List<Piece> pieces) {
        for (Piece piece : pieces) {
            Region part = piece.of(call.data.out());
            if (!isRoot()) call.plan.receive(parent, part);
            call.plan.await();
            for (int child : children.reversed()) call.plan.send(child, part);
        }
    }

    /// Folds the inputs on their way up to the root's output, receiving each piece while sending the one before.
    void reduce(Planner call, List<Piece> pieces) {
        for (Piece piece : pieces) {
            Region out = call.data.out();
            Region target = call.data.hasOut() ? piece.of(out) : piece.slot(piece.turn(), out);
            Region partial = piece.of(call.data.in());
            for (int child : children) {
                call.foldInRankOrder(child, partial, target);
                call.plan.await();
                partial = target;
            }
            call.plan.await(); // Keeps a leaf from starting all its sends at once.
            if (!isRoot()) call.plan.send(parent, partial);
        }
    }
}
