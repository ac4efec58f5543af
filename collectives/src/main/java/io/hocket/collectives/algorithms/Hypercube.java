package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Region;
import java.util.function.Consumer;

/// Fits any number of ranks to algorithms that need a power of two.
///
/// The lowest ranks form pairs, as many as there are ranks too many. The even rank of a pair hands its data to the odd
/// one, sits out, and is sent the result. Every corner of the cube thus stands for a run of ranks, in order.
record Hypercube(int rank, int size) {
    int corners() {
        return Integer.highestOneBit(size);
    }

    int dimensions() {
        return Integer.numberOfTrailingZeros(corners());
    }

    /// Returns the corner that stands for this rank.
    int corner() {
        return isPaired() ? rank / 2 : rank - pairs();
    }

    boolean isPaired() {
        return rank < 2 * pairs();
    }

    /// Returns the lowest rank that a corner stands for.
    int firstRank(int corner) {
        return corner + Math.min(corner, pairs());
    }

    /// Returns the rank at the corner that differs from this one in the given bit.
    int partner(int bit) {
        return firstRank((corner() ^ bit) + 1) - 1;
    }

    /// Adds all steps of a rank that sits out; or `cornerSteps`, and then passes on the result to any such rank.
    /// `cornerSteps` must take in that rank's data, and end with its last round closed.
    void run(Planner call, Region result, Runnable cornerSteps) {
        if (isPaired() && rank % 2 == 0) {
            call.plan.send(rank + 1, call.data.in());
            call.plan.await();
            call.plan.receive(rank + 1, result);
        } else {
            cornerSteps.run();
            if (isPaired()) call.plan.send(rank - 1, result);
        }
    }

    /// Like [#run], for an allreduce: `cornerSteps` is given the fold of the ranks that this corner stands for.
    ///
    /// @param pairTarget where to put that fold if there are two ranks
    void allReduce(Planner call, Region pairTarget, Consumer<Region> cornerSteps) {
        run(call, call.data.out(), () -> {
            if (isPaired()) call.foldInRankOrder(rank - 1, call.data.in(), pairTarget);
            call.plan.await();
            cornerSteps.accept(isPaired() ? pairTarget : call.data.in());
        });
    }

    private int pairs() {
        return size - corners();
    }
}
