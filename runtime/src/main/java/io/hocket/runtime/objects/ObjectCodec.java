package io.hocket.runtime.objects;

import io.hocket.Codec;
import io.hocket.HocketException;
import java.lang.invoke.MethodType;
import java.util.Objects;

/// Encodes and decodes one job's objects. Thread-safe. Chronicle is loaded by the first encode or decode.
public final class ObjectCodec {
    /// The most bytes that one encoded object takes.
    public static final int MAX_BYTES = 256 * 1024 * 1024;

    /// The most records, arrays and collections that may lie one inside another.
    public static final int MAX_DEPTH = 512;

    private final Catalogue catalogue = new Catalogue();

    /// Makes `codec` handle objects whose class is exactly `type`, in place of any earlier way.
    public <T> void register(Class<T> type, Codec<T> codec) {
        catalogue.register(type, codec);
    }

    /// Returns the bytes of `value`.
    ///
    /// @throws HocketException if it is null, holds something that cannot be encoded, or is past a limit
    public byte[] encode(Object value) {
        if (value == null) throw new HocketException("cannot send null as an object; wrap it in a record or a list");
        Chronicle.start();
        try (Output out = new Output()) {
            new Encoder(catalogue, out).write(value, 0);
            return out.toBytes();
        }
    }

    /// Returns the object that [#encode] turned into these bytes. A primitive `type` stands for its box.
    ///
    /// @throws HocketException if the bytes are malformed, or are not of a `type`
    public <T> T decode(Class<T> type, byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length > MAX_BYTES)
            throw Input.malformed("it is %d bytes, but the limit is %d".formatted(length, MAX_BYTES));
        Chronicle.start();
        try (Input in = new Input(bytes, offset, length)) {
            Object value = new Decoder(catalogue, in, type).read(0);
            if (in.remaining() > 0) throw Input.malformed(in.remaining() + " bytes are left over");
            if (value == null) throw Input.malformed("it is null");
            Class<T> boxed = boxed(type);
            if (!boxed.isInstance(value)) {
                throw new HocketException("the object that arrived is a %s, but a %s was asked for"
                        .formatted(value.getClass().getTypeName(), type.getTypeName()));
            }
            return boxed.cast(value);
        }
    }

    @SuppressWarnings("unchecked") // int.class is a Class<Integer> already.
    static <T> Class<T> boxed(Class<T> type) {
        return type.isPrimitive()
                ? (Class<T>) MethodType.methodType(type).wrap().returnType()
                : type;
    }
}
