package mpjbuf;

import java.util.Arrays;

/// Packed data. It grows as needed, and travels whole with the datatype `MPI.PACKED`, whatever the count.
public class Buffer {
    private byte[] bytes;
    private int size;

    /// Creates an empty buffer with room for `capacity` bytes.
    public Buffer(int capacity) {
        bytes = new byte[capacity];
    }

    /// The same as [#Buffer(int)].
    public Buffer(RawBuffer memory, int overhead, int capacity) {
        this(capacity);
    }

    /// Returns the array that holds the data, of which at least the first `used` bytes now count. This is Hocket's own.
    public byte[] bytes(int used) {
        if (used > bytes.length) bytes = Arrays.copyOf(bytes, Math.max(used, 2 * bytes.length));
        size = Math.max(size, used);
        return bytes;
    }

    /// Returns the number of bytes of data.
    public int getSize() {
        return size;
    }

    /// Returns the number of bytes that there is room for.
    public int getCapacity() {
        return bytes.length;
    }

    /// Returns something to give to [BufferFactory#destroy].
    public RawBuffer getStaticBuffer() {
        return this::getCapacity;
    }

    /// Empties the buffer.
    public void clear() {
        size = 0;
    }

    /// Does nothing: the buffer can always be read and written.
    public void commit() {}

    /// Does nothing, because the garbage collector frees the memory.
    public void free() {}
}
