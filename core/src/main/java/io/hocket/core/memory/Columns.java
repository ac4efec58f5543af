package io.hocket.core.memory;

import org.jspecify.annotations.Nullable;

/// Copies single elements that lie a fixed distance apart in an array, to and from native memory. A loop for each type
/// takes a fraction of the time of a copy for each element.
final class Columns {
    private Columns() {}

    static boolean accepts(@Nullable Object array) {
        return array instanceof double[]
                || array instanceof long[]
                || array instanceof float[]
                || array instanceof int[];
    }

    static void gather(Object array, int from, int stride, int count, long address) {
        if (array instanceof double[] a) {
            for (int i = 0; i < count; i++)
                Native.setLongAt(address, i, Double.doubleToRawLongBits(a[from + i * stride]));
        } else if (array instanceof long[] a) {
            for (int i = 0; i < count; i++) Native.setLongAt(address, i, a[from + i * stride]);
        } else if (array instanceof float[] a) {
            for (int i = 0; i < count; i++) Native.setIntAt(address, i, Float.floatToRawIntBits(a[from + i * stride]));
        } else if (array instanceof int[] a) {
            for (int i = 0; i < count; i++) Native.setIntAt(address, i, a[from + i * stride]);
        }
    }

    static void scatter(long address, Object array, int from, int stride, int count) {
        if (array instanceof double[] a) {
            for (int i = 0; i < count; i++) a[from + i * stride] = Native.doubleAt(address, i);
        } else if (array instanceof long[] a) {
            for (int i = 0; i < count; i++) a[from + i * stride] = Native.longAt(address, i);
        } else if (array instanceof float[] a) {
            for (int i = 0; i < count; i++) a[from + i * stride] = Native.floatAt(address, i);
        } else if (array instanceof int[] a) {
            for (int i = 0; i < count; i++) a[from + i * stride] = Native.intAt(address, i);
        }
    }
}
