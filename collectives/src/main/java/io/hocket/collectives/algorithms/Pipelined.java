package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Shape;

/// Pipelined chains.
///
/// Idea: line the ranks up and cut the data into s segments. Each rank takes in one segment while it passes on the one
/// before, so once the line has filled, all ranks work at once.
/// Cost: at most p + s - 2 rounds, or p + 2s - 3 in a reduce whose root has a chain on each side. Each rank sends at
/// most n bytes, and needs at most two segments of scratch space.
/// Use when there are more segments than ranks, and each rank has a core.
final class Pipelined extends Planner {
    Pipelined(Shape shape) {
        super(shape);
    }

    static boolean supports(Shape shape) {
        return switch (shape.collective()) {
            case BROADCAST, REDUCE, SCAN, EXCLUSIVE_SCAN -> true;
            default -> false;
        };
    }

    @Override
    void addSteps() {
        switch (shape.collective()) {
            case BROADCAST -> Tree.chain(shape).broadcast(this, Pieces.segments(shape));
            case REDUCE -> Tree.meetingChains(shape).reduce(this, Pieces.segments(shape));
            case SCAN, EXCLUSIVE_SCAN -> ChainScan.add(this, Pieces.segments(shape));
            default -> throw unsupported();
        }
    }
}
