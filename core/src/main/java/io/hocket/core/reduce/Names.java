package io.hocket.core.reduce;

/// Turns the names of operations and calls into numbers that ranks can compare.
public final class Names {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private Names() {}

    /// Mixes after every character. [String#hashCode] does not, and so gives "Aa" and "BB" the same number.
    public static long hash(String name) {
        long hash = name.length();
        for (int i = 0; i < name.length(); i++) hash = mix(hash + name.charAt(i));
        return hash;
    }

    public static long mix(long value) {
        long product = (value + 1) * GOLDEN_RATIO;
        return product ^ product >>> 32;
    }
}
