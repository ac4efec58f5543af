package io.hocket.runtime.objects;

import io.hocket.Codec;
import io.hocket.HocketException;
import io.hocket.shaded.chronicle.bytes.Bytes;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/// A user's codec, fenced in by a length so that a mistake in it cannot touch the values around its own.
record UserCodec<T>(Class<T> type, Codec<T> codec) {
    void write(Object value, Output out) {
        Bytes<byte[]> bytes = out.reserve(Integer.BYTES);
        long lengthAt = bytes.writePosition();
        bytes.writeInt(0);
        try {
            codec.write(type.cast(value), new DataOutputStream(out.asStream()));
        } catch (IOException | RuntimeException e) {
            throw new HocketException("the codec for %s could not write: %s".formatted(type.getTypeName(), e), e);
        }
        bytes.writeInt(lengthAt, (int) (bytes.writePosition() - lengthAt - Integer.BYTES));
    }

    T read(Input in) {
        int length = in.require(Integer.BYTES).readInt();
        ByteArrayInputStream stream = in.readStream(length);
        T value;
        try {
            value = codec.read(new DataInputStream(stream));
        } catch (IOException | RuntimeException e) {
            throw new HocketException(
                    "the codec for %s could not read the %d bytes written: %s".formatted(type.getTypeName(), length, e),
                    e);
        }
        if (stream.available() > 0) {
            throw new HocketException("the codec for %s read %d bytes of the %d written"
                    .formatted(type.getTypeName(), length - stream.available(), length));
        }
        if (value == null) throw new HocketException("the codec for " + type.getTypeName() + " read null");
        return value;
    }
}
