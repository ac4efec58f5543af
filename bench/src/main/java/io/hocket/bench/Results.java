package io.hocket.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/// Hocket's times beside the peers'. A ratio is the peer's time over Hocket's.
final class Results {
    /// A case that both have run.
    record Pair(Timing own, Timing peer) {
        double ratio() {
            return peer.nanoseconds() / own.nanoseconds();
        }

        String series() {
            return own.library() + ", " + own.ranks() + " ranks";
        }
    }

    private final Map<List<Object>, Timing> own = new LinkedHashMap<>();
    private final List<Timing> peers = new ArrayList<>();

    /// Of two times for one case the better counts, as it does among the peers.
    void addOwn(Timing timing) {
        own.merge(
                List.of(timing.name(), timing.bytes(), timing.ranks(), timing.library()),
                timing,
                BinaryOperator.minBy(Comparator.comparingDouble(Timing::nanoseconds)));
    }

    void addPeer(Timing timing) {
        peers.add(timing);
    }

    List<Pair> pairs() {
        return own.values().stream().flatMap(timing -> pairOf(timing).stream()).toList();
    }

    private Optional<Pair> pairOf(Timing timing) {
        return peers.stream().filter(timing::isAnsweredBy).findFirst().map(peer -> new Pair(timing, peer));
    }

    String table() {
        boolean severalWays =
                own.values().stream().map(Timing::library).distinct().count() > 1;
        List<String> headings = new ArrayList<>(List.of("case", "bytes", "ranks", "hocket ns"));
        if (severalWays) headings.add(3, "through");
        if (!peers.isEmpty()) headings.addAll(List.of("peer ns", "peer", "peer/hocket"));
        Table table = new Table(headings);
        for (Timing timing : own.values()) {
            List<String> cells = new ArrayList<>(List.of(
                    timing.name(), "" + timing.bytes(), "" + timing.ranks(), Table.nanoseconds(timing.nanoseconds())));
            if (severalWays) cells.add(3, timing.library());
            if (!peers.isEmpty())
                cells.addAll(pairOf(timing).map(Results::cells).orElse(List.of("-", "-", "-")));
            table.add(cells);
        }
        return table.toString();
    }

    private static List<String> cells(Pair pair) {
        return List.of(Table.nanoseconds(pair.peer.nanoseconds()), pair.peer.library(), times(pair.ratio()));
    }

    /// Returns a table of each series' geometric mean and worst ratio.
    String summary() {
        Table table = new Table(List.of("series", "cases", "slower", "geometric mean", "worst", "at"));
        pairs().stream()
                .collect(Collectors.groupingBy(Pair::series, LinkedHashMap::new, Collectors.toList()))
                .forEach((series, pairs) -> {
                    Pair worst = Collections.min(pairs, Comparator.comparingDouble(Pair::ratio));
                    double logs = pairs.stream()
                            .mapToDouble(pair -> Math.log(pair.ratio()))
                            .sum();
                    table.add(List.of(
                            series,
                            "" + pairs.size(),
                            "" + pairs.stream().filter(pair -> pair.ratio() < 1).count(),
                            times(Math.exp(logs / pairs.size())),
                            times(worst.ratio()),
                            worst.own.name() + ":" + worst.own.bytes()));
                });
        return table.toString();
    }

    private static String times(double ratio) {
        return String.format(Locale.ROOT, "%.2fx", ratio);
    }
}
