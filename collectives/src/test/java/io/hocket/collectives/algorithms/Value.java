package io.hocket.collectives.algorithms;

/// One simulated record.
///
/// @param exact folds associatively, so any right algorithm gives the serial result
/// @param tree a hash of the whole expression, which like rounding differs with every change of order or brackets
record Value(long exact, long tree) {
    static Value of(long id) {
        return new Value(scramble(id) | 1L << 32, scramble(~id));
    }

    Value fold(Value right, boolean commutative) {
        return new Value(
                commutative ? exact + right.exact : compose(exact, right.exact), scramble(scramble(tree) + right.tree));
    }

    /// Composes maps x -> ax + b on ints, with a in the high half. Every a is odd, so no operand is ever lost.
    private static long compose(long first, long second) {
        int slope = (int) (second >>> 32);
        int slopes = slope * (int) (first >>> 32);
        return Integer.toUnsignedLong(slopes) << 32 | Integer.toUnsignedLong(slope * (int) first + (int) second);
    }

    private static long scramble(long bits) {
        long mixed = (bits + 1) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ mixed >>> 29) * 0xD1342543DE82EF95L;
        return mixed ^ mixed >>> 32;
    }
}
