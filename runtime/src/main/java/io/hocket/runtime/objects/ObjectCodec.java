package io.hocket.runtime.objects;

import io.hocket.Codec;
import io.hocket.HocketException;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Encodes and decodes one job's objects. Thread-safe. Chronicle is loaded by the first encode or decode.
public final class ObjectCodec {
    /// The most bytes that one encoded object takes.
    public static final int MAX_BYTES = 256 * 1024 * 1024;

    /// The most records, arrays and collections that may lie one inside another.
    static final int MAX_DEPTH = 512;

    /// A buffer that has grown past this is not kept for the next message.
    private static final int MAX_KEPT_BYTES = 8 << 20;

    private final Catalogue catalogue = new Catalogue();
    /// Making a buffer takes longer than a small message does.
    private final AtomicReference<@Nullable Output> spare = new AtomicReference<>();

    /// Makes `codec` handle objects whose class is exactly `type`, in place of any earlier way.
    public <T> void register(Class<T> type, Codec<T> codec) {
        catalogue.register(type, codec);
    }

    /// Returns the bytes of `value`.
    ///
    /// @throws HocketException if it is null, holds something that cannot be encoded, or is past a limit
    public byte[] encode(Object value) {
        Output out = encoded(value);
        byte[] bytes = Arrays.copyOf(out.array(), out.size());
        keep(out);
        return bytes;
    }

    /// Like [#encode], but lends the bytes to `sender` instead of copying them.
    public void send(Object value, Consumer<Span> sender) {
        Output out = encoded(value);
        sender.accept(Spans.ofArray(out.array(), out.size(), Type.OBJECT));
        keep(out);
    }

    private Output encoded(Object value) {
        if (value == null) throw new HocketException("cannot send null as an object; wrap it in a record or a list");
        Output out = take();
        new Encoder(catalogue, out).write(value, 0);
        return out;
    }

    /// Like [#decode], for the bytes that `receiver` returns. It puts them in the array that it is given if they fit.
    public <T> T receive(Class<T> type, Function<byte[], Memory> receiver) {
        Output room = take();
        Memory encoded = receiver.apply(room.array());
        byte[] bytes = (byte[]) Objects.requireNonNull(encoded.array());
        int length = (int) encoded.bytes();
        T value;
        if (length <= room.array().length) {
            value = decode(type, room.asInput(length));
        } else {
            value = decode(type, bytes, 0, length);
            if (length <= MAX_KEPT_BYTES) room.reserve(length);
        }
        keep(room);
        return value;
    }

    private Output take() {
        Output out = spare.getAndSet(null);
        if (out != null) return out;
        Chronicle.start();
        return new Output();
    }

    private void keep(Output out) {
        if (out.array().length <= MAX_KEPT_BYTES) spare.setRelease(out.clear());
    }

    /// Returns the object that [#encode] turned into these bytes. A primitive `type` stands for its box.
    ///
    /// @throws HocketException if the bytes are malformed, or are not of a `type`
    public <T> T decode(Class<T> type, byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length > MAX_BYTES)
            throw Input.malformed("it is %d bytes, but the limit is %d".formatted(length, MAX_BYTES));
        Chronicle.start();
        return decode(type, Input.of(bytes, offset, length));
    }

    private <T> T decode(Class<T> type, Input in) {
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

    @SuppressWarnings("unchecked") // int.class is a Class<Integer> already.
    static <T> Class<T> boxed(Class<T> type) {
        return type.isPrimitive()
                ? (Class<T>) MethodType.methodType(type).wrap().returnType()
                : type;
    }
}
