package io.hocket;

import java.lang.foreign.MemorySegment;

/// A span that ranks on this host reach directly, so that a large transfer is one copy instead of two. Its slices
/// are as fast. Get one from [Comm#allocate].
public interface SharedSpan extends Span, AutoCloseable {
    /// Returns the memory, to read and write the elements through.
    MemorySegment memory();

    /// Frees the memory. From now on, using the span, a view of it or its segment throws, and a transfer that still
    /// needs it may fail. May be repeated.
    @Override
    void close();
}
