package io.hocket.bench;

import io.hocket.Op;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.HdrHistogram.Histogram;

/// The distribution of single round trips, halved. Each sample includes one reading of the clock.
final class Latencies {
    static final List<String> PERCENTILES = List.of("50", "90", "99", "99.9", "99.99");

    private static final long SAMPLING_NANOS = 2_000_000_000;
    /// Fewer would have no 99.99th percentile.
    private static final long MIN_SAMPLES = 10_000;

    private static final int BATCH = 100;

    private final Workload pingPong;
    private final boolean touch;
    private final Histogram histogram = new Histogram(3_600_000_000_000L, 3);

    Latencies(Workload pingPong, boolean touch) {
        this.pingPong = pingPong;
        this.touch = touch;
    }

    List<Timing> measure(Rounds rounds) {
        rounds.warmUp(this::sample);
        long samples = Math.max(
                MIN_SAMPLES, (long) (rounds.shortened(SAMPLING_NANOS) / rounds.medianNanosPerStep(this::sample)));
        histogram.reset();
        long before = collections();
        pingPong.world.barrier();
        for (long taken = 0; taken < samples; taken += BATCH) sample(BATCH);
        long collections = pingPong.world.allReduce(collections() - before, Op.SUM);
        if (pingPong.rank == 0) {
            System.out.printf("hocket: %d samples, %d garbage collections%n", histogram.getTotalCount(), collections);
        }
        return PERCENTILES.stream()
                .map(percentile -> Timing.of(
                        "p" + percentile,
                        pingPong.bytes,
                        pingPong.ranks,
                        histogram.getValueAtPercentile(Double.parseDouble(percentile)) / 2.0))
                .toList();
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }

    private void sample(long count) {
        long start = System.nanoTime();
        for (long i = 0; i < count; i++) {
            if (touch) pingPong.runTouching(1);
            else pingPong.runOnce();
            long end = System.nanoTime();
            histogram.recordValue(end - start);
            start = end;
        }
    }
}
