package io.hocket.cli;

import java.util.Locale;

/// Sizes and times for people.
final class Units {
    private Units() {}

    static String bytes(long count) {
        if (count < 1024) return count + " B";
        int unit = (63 - Long.numberOfLeadingZeros(count)) / 10;
        return String.format(Locale.ROOT, "%.1f %siB", count / Math.pow(1024, unit), " KMGTPE".charAt(unit));
    }

    static String time(long nanos) {
        if (nanos < 1e9) return String.format(Locale.ROOT, "%.1f ms", nanos / 1e6);
        if (nanos < 600e9) return String.format(Locale.ROOT, "%.1f s", nanos / 1e9);
        return Math.round(nanos / 60e9) + " min";
    }
}
