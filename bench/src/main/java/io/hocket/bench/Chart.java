package io.hocket.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/// Draws ratios against sizes as an SVG picture, with a panel for each case and a colour for each series.
final class Chart {
    private static final int COLUMNS = 4;
    private static final int PANEL_WIDTH = 220;
    private static final int PANEL_HEIGHT = 170;
    private static final int MARGIN = 36;
    private static final int PLOT_WIDTH = PANEL_WIDTH - MARGIN - 8;
    private static final int PLOT_HEIGHT = PANEL_HEIGHT - MARGIN - 12;
    private static final int LINE_HEIGHT = 20;
    // The axes, as powers of two.
    private static final int MAX_SIZE = 28;
    private static final int MIN_RATIO = -3;
    private static final int MAX_RATIO = 4;
    private static final List<String> SIZES = List.of("1 B", "1 KiB", "1 MiB");
    /// Okabe and Ito's, which stay apart for colour-blind readers.
    private static final List<String> COLOURS =
            List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999");

    private final StringBuilder svg = new StringBuilder();
    private final List<String> series;

    private Chart(List<String> series) {
        this.series = series;
    }

    /// Names of cases and series are letters, digits and punctuation that needs no escape.
    static String of(List<Results.Pair> pairs) {
        return new Chart(pairs.stream().map(Results.Pair::series).distinct().toList()).draw(pairs);
    }

    private String draw(List<Results.Pair> pairs) {
        Map<String, List<Results.Pair>> cases = pairs.stream()
                .collect(Collectors.groupingBy(pair -> pair.own().name(), LinkedHashMap::new, Collectors.toList()));
        int top = LINE_HEIGHT * (2 + Math.ceilDiv(series.size(), COLUMNS));
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif'"
                        + " font-size='11'><rect width='100%%' height='100%%' fill='white'/>",
                COLUMNS * PANEL_WIDTH, top + Math.ceilDiv(cases.size(), COLUMNS) * PANEL_HEIGHT);
        text(
                MARGIN,
                LINE_HEIGHT,
                "start",
                "The fastest C MPI's time over Hocket's, by size. Hocket loses in the shade.");
        for (int i = 0; i < series.size(); i++) {
            int x = MARGIN + i % COLUMNS * PANEL_WIDTH;
            int y = LINE_HEIGHT * (2 + i / COLUMNS);
            dot(x + 3, y - 4, series.get(i));
            text(x + 12, y, "start", series.get(i));
        }
        int panel = 0;
        for (List<Results.Pair> ofCase : cases.values()) {
            add(
                    "<g transform='translate(%d %d)'>",
                    MARGIN + panel % COLUMNS * PANEL_WIDTH, top + LINE_HEIGHT + panel / COLUMNS * PANEL_HEIGHT);
            drawPanel(ofCase);
            add("</g>");
            panel++;
        }
        add("</svg>");
        return svg.toString();
    }

    private void drawPanel(List<Results.Pair> pairs) {
        text(0, -6, "start", pairs.getFirst().own().name());
        add("<rect y='%d' width='%d' height='%d' fill='#f3e6e6'/>", y(0), PLOT_WIDTH, PLOT_HEIGHT - y(0));
        for (int power = MIN_RATIO; power <= MAX_RATIO; power++) {
            add("<path d='M0 %dh%d' stroke='%s'/>", y(power), PLOT_WIDTH, power == 0 ? "#666" : "#ddd");
            text(-4, y(power) + 4, "end", power < 0 ? "1/" + (1 << -power) : (1 << power) + "x");
        }
        for (int i = 0; i < SIZES.size(); i++) {
            add("<path d='M%d 0v%d' stroke='#ddd'/>", x(10 * i), PLOT_HEIGHT);
            text(x(10 * i), PLOT_HEIGHT + 14, "middle", SIZES.get(i));
        }
        for (Results.Pair pair : pairs) dot(x(log2((double) pair.own().bytes())), y(log2(pair.ratio())), pair.series());
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }

    private static int x(double power) {
        return (int) (PLOT_WIDTH * Math.clamp(power, 0, MAX_SIZE) / MAX_SIZE);
    }

    private static int y(double power) {
        return (int) (PLOT_HEIGHT * (MAX_RATIO - Math.clamp(power, MIN_RATIO, MAX_RATIO)) / (MAX_RATIO - MIN_RATIO));
    }

    private void dot(int x, int y, String ofSeries) {
        String colour = COLOURS.get(series.indexOf(ofSeries) % COLOURS.size());
        add("<circle cx='%d' cy='%d' r='3' fill='%s' opacity='.8'/>", x, y, colour);
    }

    private void text(int x, int y, String anchor, String words) {
        add("<text x='%d' y='%d' text-anchor='%s'>%s</text>", x, y, anchor, words);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
