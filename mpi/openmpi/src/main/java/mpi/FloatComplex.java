package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/// An item of [MPI#FLOAT_COMPLEX] in a buffer: its real part, and then its imaginary part.
public final class FloatComplex {
    private final FloatBuffer buffer;
    private final int first;

    private FloatComplex(FloatBuffer buffer, int index) {
        this.buffer = buffer;
        this.first = 2 * index;
    }

    /// Views a buffer's first item.
    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    /// Views one of a buffer's items.
    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer, index);
    }

    /// Views an array's first item.
    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    /// Views one of an array's items.
    public static FloatComplex get(float[] array, int index) {
        return get(FloatBuffer.wrap(array), index);
    }

    /// Views a buffer's first item.
    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /// Views one of a buffer's items.
    public static FloatComplex get(ByteBuffer buffer, int index) {
        return get(buffer.duplicate().clear().order(buffer.order()).asFloatBuffer(), index);
    }

    /// Returns the real part.
    public float getReal() {
        return buffer.get(first);
    }

    /// Returns the imaginary part.
    public float getImag() {
        return buffer.get(first + 1);
    }

    /// Sets the real part.
    public void putReal(float real) {
        buffer.put(first, real);
    }

    /// Sets the imaginary part.
    public void putImag(float imag) {
        buffer.put(first + 1, imag);
    }

    /// Returns a buffer that starts with this item.
    public FloatBuffer getBuffer() {
        return MPI.slice(buffer, first);
    }
}
