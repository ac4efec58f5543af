package io.hocket.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/// Trials at random sizes, so that nothing can be tuned to them.
final class Sweep {
    private static final int MAX_BYTES = 256 << 20;

    private Sweep() {}

    /// Cuts the sizes from 1 B to 256 MiB into `count` parts on a logarithmic scale, and takes one size from each part
    /// for each case. The upper end falls as a job's buffers grow in number, so that their sum stays the same.
    ///
    /// @param ofDoubles whether all sizes must be whole doubles
    static List<Trial> of(List<Case> cases, int count, int ranks, boolean ofDoubles, long seed) {
        SplittableRandom random = new SplittableRandom(seed + ranks);
        List<Trial> trials = new ArrayList<>();
        for (Case kind : cases) {
            double limit = (double) MAX_BYTES / kind.blocks(ranks) / Math.max(1, ranks / 2);
            int unit = ofDoubles || kind.addsDoubles() ? Double.BYTES : 1;
            for (int part = 0; part < count; part++) {
                int bytes = unit * (int) Math.pow(limit / unit, (part + random.nextDouble()) / count);
                trials.add(new Trial(kind, kind.hasOneSize() ? kind.usualSizes.getFirst() : bytes));
            }
        }
        return trials.stream().distinct().toList();
    }
}
