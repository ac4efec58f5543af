package io.hocket.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// One row of `fastest-peer`'s output. Hocket's ranks report in the same form.
///
/// @param name the case, and after an underscore, which of Hocket's ways to do it
/// @param bytes its size
/// @param ranks the size of the job
/// @param nanoseconds the time of one operation
/// @param library what was timed
record Timing(String name, String bytes, String ranks, double nanoseconds, String library) {
    private static final Pattern ROW = Pattern.compile("(\\w+)\t(\\d+)\t(\\d+)\t(\\d+(?:\\.\\d+)?)\t(.+)");

    static String row(Trial trial, int ranks, double nanoseconds) {
        return new Timing(
                        trial.kind().toString(),
                        Integer.toString(trial.bytes()),
                        Integer.toString(ranks),
                        nanoseconds,
                        "hocket")
                .row();
    }

    String row() {
        return String.format(Locale.ROOT, "%s\t%s\t%s\t%.2f\t%s", name, bytes, ranks, nanoseconds, library);
    }

    static Optional<Timing> parse(String line) {
        Matcher row = ROW.matcher(line);
        if (!row.matches()) return Optional.empty();
        return Optional.of(
                new Timing(row.group(1), row.group(2), row.group(3), Double.parseDouble(row.group(4)), row.group(5)));
    }

    /// Lays Hocket's times out beside the peers'. The ratio is the peer's time over Hocket's.
    static String table(List<Timing> hocket, List<Timing> peers) {
        List<String> headings = new ArrayList<>(List.of("case", "bytes", "ranks", "hocket ns"));
        if (!peers.isEmpty()) headings.addAll(List.of("peer ns", "peer", "peer/hocket"));
        Table table = new Table(headings);
        for (Timing own : hocket) {
            List<String> cells =
                    new ArrayList<>(List.of(own.name, own.bytes, own.ranks, Table.nanoseconds(own.nanoseconds)));
            if (!peers.isEmpty()) cells.addAll(own.comparedWith(peers));
            table.add(cells);
        }
        return table.toString();
    }

    private List<String> comparedWith(List<Timing> peers) {
        for (Timing peer : peers) {
            if (peer.name.equals(name.split("_", 2)[0]) && peer.bytes.equals(bytes) && peer.ranks.equals(ranks)) {
                String ratio = String.format(Locale.ROOT, "%.2fx", peer.nanoseconds / nanoseconds);
                return List.of(Table.nanoseconds(peer.nanoseconds), peer.library, ratio);
            }
        }
        return List.of("-", "-", "-");
    }
}
