package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Region.Buffer;
import io.hocket.collectives.plan.Shape;

/// Writes one rank's plan for one call. Used once.
abstract class Planner {
    final Shape shape;
    final int rank;
    final int size;
    final int root;
    final Layout data;
    final Plan.Builder plan = new Plan.Builder();

    Planner(Shape shape) {
        this.shape = shape;
        this.rank = shape.rank();
        this.size = shape.size();
        this.root = shape.root();
        this.data = new Layout(shape);
    }

    /// Adds the steps of a call with two or more ranks.
    abstract void addSteps();

    final Plan build() {
        if (size > 1) addSteps();
        else addStepsOfOnlyRank();
        return plan.build();
    }

    private void addStepsOfOnlyRank() {
        switch (shape.collective()) {
            case BARRIER, BROADCAST, EXCLUSIVE_SCAN -> {}
            case REDUCE, ALL_REDUCE, SCAN -> plan.copy(data.in(), data.out());
            case GATHER, ALL_GATHER -> plan.copy(data.in(), data.outBlock(0));
            case SCATTER, REDUCE_SCATTER -> plan.copy(data.inBlock(0), data.out());
            case ALL_TO_ALL -> plan.copy(data.inBlock(0), data.outBlock(0));
        }
    }

    /// Returns the rank this far above this one, or below if negative, going round at the ends.
    final int around(int distance) {
        return Math.floorMod(rank + distance, size);
    }

    /// Folds a peer's message with `operand`, with the lower rank's data on the left.
    final void foldInRankOrder(int peer, Region operand, Region target) {
        plan.receiveAndFold(peer, operand, target, peer < rank);
    }

    final IllegalStateException unsupported() {
        return new IllegalStateException(getClass().getSimpleName() + " has no steps for " + shape);
    }

    static Region scratch(long offset, long count) {
        return new Region(Buffer.SCRATCH, offset, count);
    }
}
