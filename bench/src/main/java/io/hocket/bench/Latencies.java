package io.hocket.bench;

import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/// The distribution of single round trips. Each sample includes one reading of the clock.
final class Latencies {
    private static final List<String> PERCENTILES = List.of("50", "90", "99", "99.9", "99.99", "100");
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

    /// Returns a row for [#table]: the size, the number of samples and each percentile of a round trip.
    String measure(Rounds rounds, int bytes) {
        rounds.warmUp(this::sample);
        long samples = Math.max(
                MIN_SAMPLES, (long) (rounds.shortened(SAMPLING_NANOS) / rounds.medianNanosPerStep(this::sample)));
        histogram.reset();
        for (long taken = 0; taken < samples; taken += BATCH) sample(BATCH);
        StringBuilder row = new StringBuilder(bytes + "\t" + histogram.getTotalCount());
        for (String percentile : PERCENTILES) {
            row.append('\t').append(histogram.getValueAtPercentile(Double.parseDouble(percentile)));
        }
        return row.toString();
    }

    private void sample(long count) {
        long start = System.nanoTime();
        for (long i = 0; i < count; i++) {
            if (touch) pingPong.runTouching(1);
            else pingPong.run(1);
            long end = System.nanoTime();
            histogram.recordValue(end - start);
            start = end;
        }
    }

    /// Lays out rows from [#measure]. One way is half a round trip.
    static String table(List<String> rows) {
        List<String> headings = new ArrayList<>(List.of("pingpong ns", "bytes", "samples"));
        PERCENTILES.forEach(percentile -> headings.add(percentile.equals("100") ? "max" : "p" + percentile));
        Table table = new Table(headings);
        for (String row : rows) {
            List<String> fields = List.of(row.split("\t"));
            table.add(cells("one-way", fields, 0.5));
            table.add(cells("round-trip", fields, 1));
        }
        return table.toString();
    }

    private static List<String> cells(String label, List<String> fields, double scale) {
        List<String> cells = new ArrayList<>(List.of(label, fields.get(0), fields.get(1)));
        fields.stream().skip(2).forEach(nanos -> cells.add(Table.nanoseconds(scale * Long.parseLong(nanos))));
        return cells;
    }
}
