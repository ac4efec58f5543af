package io.hocket.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.core.inspect.Events;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;

/// Draws ranks' recordings as one page, which has no script and loads nothing.
final class ReportPage {
    /// Past this many ranks, a row or column of the matrix stands for several.
    private static final int MATRIX_SIZE = 64;

    private static final int LABELLED_MATRIX_SIZE = 12;
    private static final int TOP_LINES = 20;
    private static final int TICKS = 4;

    private record Site(String line, String kind) {}

    private final StringBuilder page = new StringBuilder();
    private final List<RecordedRank> ranks;
    private final List<String> jobs;
    private final Map<Site, LongSummaryStatistics> sites = new HashMap<>();
    private final long startNanos;
    private final long endNanos;

    /// @param recorded at least one
    private ReportPage(List<RecordedRank> recorded) {
        ranks = new ArrayList<>(recorded);
        ranks.sort(
                Comparator.comparing((RecordedRank rank) -> rank.spawned).thenComparingLong(RecordedRank::startNanos));
        jobs = ranks.stream().map(RecordedRank::job).distinct().toList();
        ranks.sort(Comparator.comparingInt((RecordedRank rank) -> jobs.indexOf(rank.job()))
                .thenComparingInt(RecordedRank::rank));
        startNanos = ranks.stream().mapToLong(RecordedRank::startNanos).min().orElseThrow();
        endNanos = ranks.stream().mapToLong(rank -> rank.endNanos).max().orElseThrow();
    }

    static String of(List<RecordedRank> recorded) throws IOException {
        ReportPage report = new ReportPage(recorded);
        report.head();
        report.timelines();
        report.lines();
        report.matrix();
        return report.page.toString();
    }

    /// Every text among the values is escaped.
    private void add(String html, Object... values) {
        Object[] safe = values.clone();
        for (int i = 0; i < safe.length; i++) {
            if (safe[i] instanceof String text) {
                safe[i] = text.replace("&", "&amp;").replace("<", "&lt;").replace("'", "&#39;");
            }
        }
        page.append(String.format(Locale.ROOT, html, safe)).append('\n');
    }

    private void head() throws IOException {
        RecordedRank first = ranks.getFirst();
        add("<!doctype html><html lang='en'><meta charset='utf-8'><meta name='viewport' content='width=device-width'>");
        add("<title>%s: Hocket report</title><style>", first.program);
        try (InputStream style = Objects.requireNonNull(ReportPage.class.getResourceAsStream("report.css"))) {
            page.append(new String(style.readAllBytes(), UTF_8));
        }
        add("</style><h1>%s</h1><p>%d ranks, %s.", first.program, first.size, Units.time(endNanos - startNanos));
        if (jobs.size() > 1) add("Spawned jobs: %d. Their ranks are named job.rank.", jobs.size() - 1);
        long missing = first.size
                - ranks.stream().filter(rank -> rank.job().equals(first.job())).count();
        if (missing > 0) add("<strong>%d of the ranks left no recording.</strong>", missing);
    }

    private String nameOf(RecordedRank rank) {
        int job = jobs.indexOf(rank.job());
        return (job == 0 ? "" : job + ".") + rank.rank();
    }

    private void timelines() throws IOException {
        add("<h2>Timeline and waiting</h2><p class='legend'><i class='running'></i>running");
        for (String kind : Timeline.KINDS) add("<i class='%s'></i>%s", kind, kind);
        add("<table id='timeline'><tr><th>Rank<th>Host<th class='wide'><div class='axis'>");
        for (int tick = 0; tick <= TICKS; tick++)
            add("<span>%s</span>", Units.time((endNanos - startNanos) * tick / TICKS));
        add("</div><th>Waiting<th>Share");
        for (RecordedRank rank : ranks) {
            Timeline timeline = new Timeline(startNanos, endNanos);
            rank.forEachWait(wait -> {
                timeline.add(wait);
                if (wait.line().isEmpty()) return;
                sites.computeIfAbsent(new Site(wait.line(), wait.kind()), _ -> new LongSummaryStatistics())
                        .accept(wait.nanos());
            });
            add("<tr><th title='%s'>%s<td>%s<td>", rank.program, nameOf(rank), rank.host);
            page.append(timeline.toSvg(rank));
            add("<td>%s<td>%.0f%%", Units.time(rank.waitedNanos), 100.0 * rank.waitedNanos / rank.elapsedNanos);
        }
        add(
                "</table><p class='note'>Only waits of %d µs or more are drawn, and listed below. The totals count"
                        + " shorter ones too, and add up over a rank's threads.",
                Events.THRESHOLD_MICROS);
    }

    private void lines() {
        add(
                "<h2>Where the ranks wait</h2><table id='lines'><tr><th class='text'>Line<th>Kind<th>Waits<th>Total<th>Longest");
        sites.entrySet().stream()
                .sorted(Comparator.comparingLong(site -> -site.getValue().getSum()))
                .limit(TOP_LINES)
                .forEach(site -> add(
                        "<tr><td class='text'><code>%s</code><td>%s<td>%,d<td>%s<td>%s",
                        site.getKey().line(),
                        site.getKey().kind(),
                        site.getValue().getCount(),
                        Units.time(site.getValue().getSum()),
                        Units.time(site.getValue().getMax())));
        add("</table>");
    }

    private void matrix() {
        int each = Math.ceilDiv(ranks.size(), MATRIX_SIZE);
        int size = Math.ceilDiv(ranks.size(), each);
        Map<String, Integer> places = new HashMap<>();
        for (int i = 0; i < ranks.size(); i++) places.put(ranks.get(i).process, i / each);
        long[][] bytes = new long[size][size];
        long[][] messages = new long[size][size];
        long most = 1;
        for (int i = 0; i < ranks.size(); i++) {
            for (RecordedRank.Sent sent : ranks.get(i).sent()) {
                Integer to = places.get(sent.peer());
                if (to == null) continue;
                messages[i / each][to] += sent.messages();
                bytes[i / each][to] += sent.bytes();
                most = Math.max(most, bytes[i / each][to]);
            }
        }
        boolean labelled = size <= LABELLED_MATRIX_SIZE;
        add("<h2>Traffic</h2><table id='traffic' class='%s'><tr><th>from \\ to", labelled ? "labelled" : "dense");
        for (int to = 0; to < size; to++) add("<th>%s", nameOf(ranks.get(to * each)));
        for (int from = 0; from < size; from++) {
            add("<tr><th>%s", nameOf(ranks.get(from * each)));
            for (int to = 0; to < size; to++) {
                String amount = Units.bytes(bytes[from][to]);
                if (messages[from][to] == 0) add("<td>");
                else {
                    add(
                            "<td style='--heat:%.2f' title='%s to %s: %,d messages, %s'>%s",
                            0.08 + 0.52 * bytes[from][to] / most,
                            nameOf(ranks.get(from * each)),
                            nameOf(ranks.get(to * each)),
                            messages[from][to],
                            amount,
                            labelled ? amount : "");
                }
            }
        }
        add("</table><p class='note'>Bytes in messages. Collectives that meet in shared memory send none.");
        if (each > 1) add("Each row and column stands for %d ranks.", each);
    }
}
