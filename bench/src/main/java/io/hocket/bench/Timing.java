package io.hocket.bench;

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
record Timing(String name, long bytes, int ranks, double nanoseconds, String library) {
    private static final Pattern ROW = Pattern.compile("([\\w.]+)\t(\\d{1,18})\t(\\d{1,9})\t(\\d+(?:\\.\\d+)?)\t(.+)");

    static Timing of(String name, long bytes, int ranks, double nanoseconds) {
        return new Timing(name, bytes, ranks, nanoseconds, Series.OWN_API);
    }

    static Optional<Timing> parse(String line) {
        Matcher row = ROW.matcher(line);
        if (!row.matches()) return Optional.empty();
        return Optional.of(new Timing(
                row.group(1),
                Long.parseLong(row.group(2)),
                Integer.parseInt(row.group(3)),
                Double.parseDouble(row.group(4)),
                row.group(5)));
    }

    String row() {
        return String.format(Locale.ROOT, "%s\t%d\t%d\t%.2f\t%s", name, bytes, ranks, nanoseconds, library);
    }

    Timing through(String other) {
        return new Timing(name, bytes, ranks, nanoseconds, other);
    }

    boolean isAnsweredBy(Timing peer) {
        return peer.name.equals(name.split("_", 2)[0]) && peer.bytes == bytes && peer.ranks == ranks;
    }
}
