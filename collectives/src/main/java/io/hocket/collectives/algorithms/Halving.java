package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Shape;

/// Allreduce by recursive halving, then recursive doubling.
///
/// Idea: partners split their data, and each folds one half for both. They go on with that half and a partner twice as
/// far away, until each rank has a finished part. Then they retrace their steps, swapping finished parts. The nearest
/// partners come first, which keeps rank order.
/// Cost: 2L rounds of one message. Each rank sends 2n bytes, or up to 3n if p is no power of two, and needs no scratch
/// space.
/// Use for middling and large n, above all when p is a power of two.
final class Halving extends Planner {
    private final Hypercube cube = new Hypercube(rank, size);

    Halving(Shape shape) {
        super(shape);
    }

    static boolean supports(Shape shape) {
        return shape.collective() == Collective.ALL_REDUCE;
    }

    @Override
    void addSteps() {
        cube.allReduce(this, data.out(), own -> allReduce(own, data.out(), 1));
    }

    private void allReduce(Region source, Region target, int bit) {
        if (bit == cube.corners()) return;
        int partner = cube.partner(bit);
        boolean keepsLower = rank < partner;
        Region kept = half(target, keepsLower);

        foldInRankOrder(partner, half(source, keepsLower), kept);
        plan.send(partner, half(source, !keepsLower));
        plan.await();

        allReduce(kept, kept, 2 * bit);

        plan.receive(partner, half(target, !keepsLower));
        plan.send(partner, kept);
        plan.await();
    }

    private static Region half(Region region, boolean lower) {
        long middle = region.count() / 2;
        return lower ? region.slice(0, middle) : region.slice(middle, region.count() - middle);
    }
}
