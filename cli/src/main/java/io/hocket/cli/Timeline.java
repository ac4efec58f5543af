package io.hocket.cli;

import java.util.List;
import java.util.Locale;

/// One rank's waits over a run, in a fixed number of columns, so that a page stays small however long the run.
final class Timeline {
    static final List<String> KINDS = List.of("receive", "send", "collective", "other", "gc");

    private static final int COLUMNS = 1000;
    private static final int HEIGHT = 10;

    private final long startNanos;
    private final double columnNanos;
    /// The part of each column that each kind fills.
    private final double[][] shares = new double[KINDS.size()][COLUMNS];

    Timeline(long startNanos, long endNanos) {
        this.startNanos = startNanos;
        this.columnNanos = Math.max(1, endNanos - startNanos) / (double) COLUMNS;
    }

    void add(RecordedRank.Wait wait) {
        double[] share = shares[KINDS.indexOf(wait.kind())];
        double from = Math.max(0, columnAt(wait.startNanos()));
        double to = Math.min(COLUMNS, columnAt(wait.startNanos() + wait.nanos()));
        for (int column = (int) from; column < to; column++) {
            share[column] += Math.min(to, column + 1) - Math.max(from, column);
        }
    }

    private double columnAt(long nanos) {
        return (nanos - startNanos) / columnNanos;
    }

    /// Draws the rank's time in the job as a band, with the kinds of wait stacked on it.
    String toSvg(RecordedRank rank) {
        StringBuilder svg = new StringBuilder(String.format(
                Locale.ROOT,
                "<svg viewBox='0 0 %d %d' preserveAspectRatio='none'><rect class='running' x='%.1f' width='%.1f' height='%d'/>",
                COLUMNS,
                HEIGHT,
                columnAt(rank.startNanos()),
                rank.elapsedNanos / columnNanos,
                HEIGHT));
        int[] filled = new int[COLUMNS];
        for (int kind = 0; kind < KINDS.size(); kind++) {
            int[] heights = new int[COLUMNS];
            for (int column = 0; column < COLUMNS; column++) {
                heights[column] = Math.min(HEIGHT - filled[column], (int) Math.round(shares[kind][column] * HEIGHT));
            }
            svg.append("<path class='" + KINDS.get(kind) + "' d='");
            for (int from = 0, to = 0; from < COLUMNS; from = to) {
                while (to < COLUMNS && heights[to] == heights[from] && filled[to] == filled[from]) to++;
                if (heights[from] == 0) continue;
                svg.append("M" + from + " " + (HEIGHT - filled[from]) + "v-" + heights[from] + "H" + to + "v"
                        + heights[from] + "z");
            }
            svg.append("'/>");
            for (int column = 0; column < COLUMNS; column++) filled[column] += heights[column];
        }
        return svg.append("</svg>").toString();
    }
}
