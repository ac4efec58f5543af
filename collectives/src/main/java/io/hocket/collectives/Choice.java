package io.hocket.collectives;

import static io.hocket.collectives.algorithms.Algorithm.BINOMIAL;
import static io.hocket.collectives.algorithms.Algorithm.DIRECT;
import static io.hocket.collectives.algorithms.Algorithm.DOUBLING;
import static io.hocket.collectives.algorithms.Algorithm.HALVING;
import static io.hocket.collectives.algorithms.Algorithm.PIPELINED;

import io.hocket.collectives.algorithms.Algorithm;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Shape;
import io.hocket.core.Component;
import io.hocket.core.Configurable;
import io.hocket.core.Setting;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Chooses the algorithm for a call: one round in the collective area up to a size, then the first row of the table
/// that fits, and else DIRECT. It depends only on what the ranks have agreed, so all choose alike.
public final class Choice implements Configurable {
    private static final String BOARD = "board";
    private static final List<String> LABELS = Stream.concat(
                    Stream.of(Component.AUTOMATIC, BOARD),
                    Arrays.stream(Algorithm.values()).map(Algorithm::label))
            .toList();
    private static final int FORCED_BOARD = 1;
    private static final int FIRST_ALGORITHM = 2;

    static final Setting<Integer> FORCED = new Setting<>(
            "hocket.collectives.algorithm",
            Component.AUTOMATIC,
            "The algorithm to use wherever it applies: " + String.join(", ", LABELS),
            Choice::numberOf);

    private static final int KIB = 1024;
    private static final int ANY = Integer.MAX_VALUE;
    private static final long ANY_SIZE = Long.MAX_VALUE;

    /// Beyond this, two ranks do better with messages, whose reading starts before the writing has ended.
    private static final int TWO_RANKS_BOARD_BYTES = 8 * KIB;

    /// Beyond this, it pays to share out the folding.
    private static final int ONE_ROUND_BYTES = 16 * KIB;

    /// @param algorithm null for [BoardStream]
    private record Row(
            Collective collective,
            int maxRanks,
            long maxBytes,
            @Nullable Algorithm algorithm) {}

    /// docs/algorithms.md has the measurements.
    private static final List<Row> TABLE = List.of(
            new Row(Collective.BROADCAST, 2, ANY_SIZE, BINOMIAL),
            new Row(Collective.BROADCAST, 8, ANY_SIZE, null),
            new Row(Collective.BROADCAST, ANY, ANY_SIZE, BINOMIAL),
            new Row(Collective.REDUCE, ANY, ANY_SIZE, BINOMIAL),
            new Row(Collective.ALL_REDUCE, 2, 16 * KIB, DOUBLING),
            new Row(Collective.ALL_REDUCE, 2, ANY_SIZE, DIRECT),
            new Row(Collective.ALL_REDUCE, 4, 512 * KIB, null),
            new Row(Collective.ALL_REDUCE, 4, ANY_SIZE, HALVING),
            new Row(Collective.ALL_REDUCE, 8, ANY_SIZE, null),
            new Row(Collective.ALL_GATHER, 2, ANY_SIZE, DIRECT),
            new Row(Collective.ALL_GATHER, ANY, ANY_SIZE, null),
            new Row(Collective.SCAN, 8, ANY_SIZE, PIPELINED),
            new Row(Collective.EXCLUSIVE_SCAN, 8, ANY_SIZE, PIPELINED));

    static boolean forcesMessages(int forced) {
        return forced >= FIRST_ALGORITHM;
    }

    /// Returns the most bytes that a rank may post for a call to take one round in the collective area, or -1.
    static long boardLimitBytes(int size, int forced) {
        if (forcesMessages(forced)) return -1;
        return Math.min(size == 2 ? TWO_RANKS_BOARD_BYTES : ONE_ROUND_BYTES, Board.capacityBytes(size));
    }

    /// Returns whether a call with equal counts that is too large for one round goes through the area in pieces.
    static boolean streams(Collective collective, int size, long bytes, int recordBytes, int forced) {
        if (forcesMessages(forced) || !BoardStream.supports(collective, size, recordBytes)) return false;
        Row row = rowFor(collective, size, bytes);
        return forced == FORCED_BOARD || (row != null && row.algorithm == null);
    }

    static Algorithm algorithmFor(Shape shape, int forced) {
        if (forcesMessages(forced)) {
            Algorithm algorithm = Algorithm.valueOf(label(forced).toUpperCase(Locale.ROOT));
            if (algorithm.supports(shape)) return algorithm;
        }
        if (shape.uneven()) return DIRECT;
        Row row = rowFor(shape.collective(), shape.size(), shape.count() * shape.recordBytes());
        return row != null && row.algorithm != null && row.algorithm.supports(shape) ? row.algorithm : DIRECT;
    }

    private static @Nullable Row rowFor(Collective collective, int size, long bytes) {
        for (int i = 0; i < TABLE.size(); i++) {
            Row row = TABLE.get(i);
            if (row.collective == collective && size <= row.maxRanks && bytes <= row.maxBytes) return row;
        }
        return null;
    }

    static String label(int forced) {
        return LABELS.get(forced);
    }

    private static int numberOf(String label) {
        int number = LABELS.indexOf(label.toLowerCase(Locale.ROOT));
        if (number < 0) throw new IllegalArgumentException("expected one of " + String.join(", ", LABELS));
        return number;
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(FORCED);
    }
}
