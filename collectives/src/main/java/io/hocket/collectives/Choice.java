package io.hocket.collectives;

import static io.hocket.collectives.algorithms.Algorithm.BINOMIAL;
import static io.hocket.collectives.algorithms.Algorithm.DIRECT;
import static io.hocket.collectives.algorithms.Algorithm.DOUBLING;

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

/// Chooses the algorithm for a call: the collective area up to a size, then the first row of the table that fits,
/// and else DIRECT. The choice depends only on what the ranks have agreed, so all make the same.
public final class Choice implements Configurable {
    private static final String BOARD = "board";
    private static final List<String> LABELS = Stream.concat(
                    Stream.of(Component.AUTOMATIC, BOARD),
                    Arrays.stream(Algorithm.values()).map(Algorithm::label))
            .toList();
    private static final int FIRST_ALGORITHM = 2;

    static final Setting<Integer> FORCED = new Setting<>(
            "hocket.collectives.algorithm",
            Component.AUTOMATIC,
            "The algorithm to use wherever it applies: " + String.join(", ", LABELS),
            Choice::numberOf);

    private static final int KIB = 1024;
    private static final int ANY = Integer.MAX_VALUE;

    private record Row(Collective collective, int maxRanks, long maxBytes, Algorithm algorithm) {}

    private static final List<Row> TABLE = List.of(
            new Row(Collective.BROADCAST, ANY, Long.MAX_VALUE, BINOMIAL),
            new Row(Collective.REDUCE, ANY, Long.MAX_VALUE, BINOMIAL),
            new Row(Collective.ALL_REDUCE, 2, 32 * KIB, DOUBLING));

    /// Returns the most bytes that a rank may post for a call to go through the collective area, or -1.
    static long boardLimitBytes(int size, int forced) {
        return forced >= FIRST_ALGORITHM ? -1 : Board.capacityBytes(size);
    }

    static Algorithm algorithmFor(Shape shape, int forced) {
        if (forced >= FIRST_ALGORITHM) {
            Algorithm algorithm = Algorithm.valueOf(label(forced).toUpperCase(Locale.ROOT));
            if (algorithm.supports(shape)) return algorithm;
        }
        if (shape.uneven()) return DIRECT;
        long bytes = shape.count() * shape.recordBytes();
        for (Row row : TABLE) {
            boolean fits =
                    row.collective == shape.collective() && shape.size() <= row.maxRanks && bytes <= row.maxBytes;
            if (fits && row.algorithm.supports(shape)) return row.algorithm;
        }
        return DIRECT;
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
