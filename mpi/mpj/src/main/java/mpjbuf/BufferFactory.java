package mpjbuf;

/// Makes [RawBuffer]s.
public abstract class BufferFactory {
    private BufferFactory() {}

    /// Returns a wish for `size` bytes.
    public static RawBuffer create(int size) {
        return () -> size;
    }

    /// Does nothing, because the garbage collector frees the memory.
    public static void destroy(RawBuffer buffer) {}
}
