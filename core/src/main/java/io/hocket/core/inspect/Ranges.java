package io.hocket.core.inspect;

import java.util.BitSet;
import java.util.StringJoiner;

/// Names sets of ranks briefly.
public final class Ranges {
    private Ranges() {}

    /// Returns, for example, "rank 3" or "ranks 0-2, 5".
    public static String ofRanks(BitSet ranks) {
        StringJoiner text = new StringJoiner(", ", ranks.cardinality() == 1 ? "rank " : "ranks ", "");
        for (int first = ranks.nextSetBit(0), end; first >= 0; first = ranks.nextSetBit(end)) {
            end = ranks.nextClearBit(first);
            text.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
        }
        return text.toString();
    }
}
