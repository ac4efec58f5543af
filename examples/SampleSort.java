import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hocket.Blocks;
import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Op;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.NullMarked;

/// Sorts keys that are spread over the ranks, so that rank 0 ends with the least. Shows a strided view, an
/// all-to-all with per-rank counts into a shared span, and a scan.
///
///     hocket run -n 4 examples/SampleSort.java [KEYS]
///
/// It prints the sum of each key times its place, counted from 1, which changes if keys are lost or out of order.
@NullMarked
public class SampleSort {
    public static void main(String[] args) {
        long count = args.length > 0 ? Long.parseLong(args[0]) : 1_000_000;
        Hocket.run(world -> {
            int ranks = world.size();
            if (count < (long) ranks * ranks) {
                throw new IllegalArgumentException(
                        "%d keys are too few for each of %d ranks to sample %d".formatted(count, ranks, ranks));
            }
            long[] keys = LongStream.range(count * world.rank() / ranks, count * (world.rank() + 1) / ranks)
                    .map(index -> new SplittableRandom(index).nextLong())
                    .toArray();
            long[] sorted = sort(world, keys);

            long[] keysBefore = {0};
            world.exclusiveScan(Span.of(new long[] {sorted.length}), Span.of(keysBefore), Op.SUM);
            long checksum = 0;
            for (int i = 0; i < sorted.length; i++) checksum += (keysBefore[0] + i + 1) * sorted[i];
            checksum = world.allReduce(checksum, Op.SUM);
            long total = world.allReduce(sorted.length, Op.SUM);
            if (world.rank() == 0) System.out.println("sorted " + total + " keys, checksum " + checksum);
        });
    }

    private static long[] sort(Comm world, long[] keys) {
        Arrays.sort(keys);
        long[] sendCounts = countByRank(keys, splitters(world, keys));
        long[] receiveCounts = new long[world.size()];
        world.allToAll(Span.of(sendCounts), Span.of(receiveCounts));

        // Other ranks can reach a shared span directly, with no staging copy in between.
        Blocks incoming = Blocks.of(receiveCounts);
        try (SharedSpan received = world.allocate(Type.LONG, incoming.extent())) {
            world.allToAll(Span.of(keys), Blocks.of(sendCounts), received, incoming);
            long[] mine = received.memory().toArray(JAVA_LONG);
            Arrays.sort(mine);
            return mine;
        }
    }

    /// Returns the least key for each rank after the first, chosen from evenly spaced samples of every rank's keys.
    private static long[] splitters(Comm world, long[] sortedKeys) {
        int ranks = world.size();
        long[] samples = new long[ranks * ranks];
        world.allGather(Span.of(sortedKeys).strided(0, ranks, sortedKeys.length / ranks), Span.of(samples));
        Arrays.sort(samples);
        long[] splitters = new long[ranks - 1];
        Arrays.setAll(splitters, i -> samples[(i + 1) * ranks + ranks / 2]);
        return splitters;
    }

    private static long[] countByRank(long[] sortedKeys, long[] splitters) {
        long[] counts = new long[splitters.length + 1];
        int rank = 0;
        for (long key : sortedKeys) {
            while (rank < splitters.length && key >= splitters[rank]) rank++;
            counts[rank]++;
        }
        return counts;
    }
}
