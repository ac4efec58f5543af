package mpjbuf;

/// A wish for memory of some size, from which a [Buffer] is made.
public interface RawBuffer {
    /// Returns the size in bytes.
    int getCapacity();

    /// Does nothing, because the garbage collector frees the memory.
    default void free() {}
}
