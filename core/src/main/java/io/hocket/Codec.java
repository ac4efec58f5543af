package io.hocket;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/// Encodes a class that Hocket cannot encode by itself. See [Job#registerCodec].
///
/// @param <T> the class
public interface Codec<T> {
    /// Writes `value`.
    void write(T value, DataOutput out) throws IOException;

    /// Reads exactly what [#write] wrote.
    T read(DataInput in) throws IOException;
}
