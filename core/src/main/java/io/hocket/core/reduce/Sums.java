package io.hocket.core.reduce;

import io.hocket.Type;
import io.hocket.core.memory.Native;

/// The commonest reduction, with one operand read where it arrived, so that the wait for another core's cache lines
/// overlaps the arithmetic. The JIT vectorises these loops only because both arrays have the same index.
final class Sums {
    private Sums() {}

    static boolean accepts(Type type) {
        return type == Type.DOUBLE || type == Type.FLOAT || type == Type.LONG || type == Type.INT;
    }

    /// Sets `count` elements of `sums`, starting at `from`, to those of `terms` plus those at `address`.
    static void add(Object sums, Object terms, int from, int count, long address) {
        if (sums instanceof double[] a) add(a, (double[]) terms, from, count, address);
        else if (sums instanceof float[] a) add(a, (float[]) terms, from, count, address);
        else if (sums instanceof long[] a) add(a, (long[]) terms, from, count, address);
        else add((int[]) sums, (int[]) terms, from, count, address);
    }

    private static void add(double[] sums, double[] terms, int from, int count, long address) {
        for (int i = 0; i < count; i++) sums[from + i] = terms[from + i] + Native.doubleAt(address, i);
    }

    private static void add(float[] sums, float[] terms, int from, int count, long address) {
        for (int i = 0; i < count; i++) sums[from + i] = terms[from + i] + Native.floatAt(address, i);
    }

    private static void add(long[] sums, long[] terms, int from, int count, long address) {
        for (int i = 0; i < count; i++) sums[from + i] = terms[from + i] + Native.longAt(address, i);
    }

    private static void add(int[] sums, int[] terms, int from, int count, long address) {
        for (int i = 0; i < count; i++) sums[from + i] = terms[from + i] + Native.intAt(address, i);
    }
}
