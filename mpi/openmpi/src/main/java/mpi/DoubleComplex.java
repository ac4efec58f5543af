package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/// An item of [MPI#DOUBLE_COMPLEX] in a buffer: its real part, and then its imaginary part.
public final class DoubleComplex {
    private final DoubleBuffer buffer;
    private final int first;

    private DoubleComplex(DoubleBuffer buffer, int index) {
        this.buffer = buffer;
        this.first = 2 * index;
    }

    /// Views a buffer's first item.
    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    /// Views one of a buffer's items.
    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(buffer, index);
    }

    /// Views an array's first item.
    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    /// Views one of an array's items.
    public static DoubleComplex get(double[] array, int index) {
        return get(DoubleBuffer.wrap(array), index);
    }

    /// Views a buffer's first item.
    public static DoubleComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /// Views one of a buffer's items.
    public static DoubleComplex get(ByteBuffer buffer, int index) {
        return get(buffer.duplicate().clear().order(buffer.order()).asDoubleBuffer(), index);
    }

    /// Returns the real part.
    public double getReal() {
        return buffer.get(first);
    }

    /// Returns the imaginary part.
    public double getImag() {
        return buffer.get(first + 1);
    }

    /// Sets the real part.
    public void putReal(double real) {
        buffer.put(first, real);
    }

    /// Sets the imaginary part.
    public void putImag(double imag) {
        buffer.put(first + 1, imag);
    }

    /// Returns a buffer that starts with this item.
    public DoubleBuffer getBuffer() {
        return MPI.slice(buffer, first);
    }
}
