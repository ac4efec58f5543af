package io.hocket.runtime.grid;

import java.util.Arrays;

/// Factors a number as evenly as possible, as `MPI_Dims_create` is to: the largest and the smallest factor are as
/// close as they can be, and among equals the leading factors are smallest. The search is exhaustive, because dealing
/// out primes greedily makes 12 x 6 of 72, not 9 x 8.
final class EvenFactors {
    private final int[] trial;
    private int[] best;
    private int bestSpread = Integer.MAX_VALUE;

    private EvenFactors(int count) {
        trial = new int[count];
        Arrays.fill(trial, 1);
        best = trial;
    }

    /// Returns `count` factors of `product`, largest first.
    static int[] of(int product, int count) {
        EvenFactors search = new EvenFactors(count);
        if (count > 0) search.fill(0, product, product);
        return search.best;
    }

    private void fill(int index, int rest, int largest) {
        if (rest == 1) {
            int spread = trial[0] - trial[trial.length - 1];
            if (spread < bestSpread) {
                bestSpread = spread;
                best = trial.clone();
            }
        } else if (index < trial.length) {
            for (int factor = 2; factor <= Math.min(rest, largest); factor++) {
                if (rest % factor != 0) continue;
                trial[index] = factor;
                fill(index + 1, rest / factor, factor);
            }
            trial[index] = 1;
        }
    }
}
