package io.hocket.collectives;

import io.hocket.Type;
import io.hocket.collectives.plan.Collective;
import io.hocket.core.reduce.Operator;

/// Packs what the ranks of a call must agree on into the 61 bits that a stamp has room for.
@SuppressWarnings("EnumOrdinal") // All ranks run the same build.
final class Signature {
    /// The count field's value when the count is too large for it, and goes in the cell's word.
    private static final int LARGE_COUNT = 15;

    private Signature() {}

    /// @param detail an operation's id, or 0
    /// @param forced the number of the algorithm that a setting forces
    static long of(Collective collective, Type type, long count, boolean large, int root, int detail, int forced) {
        long signature = collective.ordinal();
        signature = signature << 4 | (count == 0 ? 0 : type.ordinal()); // No data matches any type.
        signature = signature << 4 | (large ? LARGE_COUNT : count);
        signature = signature << 3 | forced;
        signature = signature << 19 | root;
        return signature << Operator.ID_BITS | detail;
    }

    /// The types and counts of a call with per-rank counts are compared pair by pair.
    static long ofUneven(Collective collective, int root, int detail, int forced) {
        return of(collective, Type.BYTE, 0, false, root, detail, forced) | 1L << 60;
    }

    /// A barrier that stands for something else, whose name is compared in the cell's word.
    static long ofPurpose(int forced) {
        return of(Collective.BARRIER, Type.BYTE, 0, true, 0, 0, forced);
    }
}
