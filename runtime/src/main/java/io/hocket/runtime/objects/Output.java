package io.hocket.runtime.objects;

import io.hocket.HocketException;
import io.hocket.shaded.chronicle.bytes.Bytes;
import io.hocket.shaded.chronicle.bytes.BytesUtil;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/// A growing buffer that refuses to pass [ObjectCodec#MAX_BYTES]. [Input] reads what it wrote.
final class Output {
    private final Bytes<byte[]> bytes = Bytes.allocateElasticOnHeap();

    Output() {
        bytes.singleThreadedCheckDisabled(true); // Threads take turns with it.
    }

    /// Returns the buffer, with room for `count` more bytes.
    Bytes<byte[]> reserve(long count) {
        long needed = bytes.writePosition() + count;
        if (needed > ObjectCodec.MAX_BYTES) {
            throw new HocketException(("the object takes at least %d bytes, but the limit is %d. Send it in parts, or"
                            + " send its large arrays as spans.")
                    .formatted(needed, ObjectCodec.MAX_BYTES));
        }
        bytes.ensureCapacity(needed);
        return bytes;
    }

    /// Starts a value, and returns the buffer with room for `payloadBytes`.
    Bytes<byte[]> start(Kind kind, int payloadBytes) {
        return reserve(1L + payloadBytes).writeByte(kind.code());
    }

    void writeCount(long count) {
        reserve(BytesUtil.stopBitLength(count)).writeStopBit(count);
    }

    /// Writes any string. Chronicle's own UTF-8 reaches into `String`, which would take one more JVM flag.
    void writeText(String text) {
        int bits = 0;
        for (int i = 0; i < text.length(); i++) bits |= text.charAt(i);
        boolean wide = bits > 0xFF;
        writeCount(2L * text.length() + (wide ? 1 : 0));
        reserve((wide ? 2L : 1L) * text.length()); // Refuses a huge string before it is copied.
        writeElements(wide ? text.toCharArray() : text.getBytes(StandardCharsets.ISO_8859_1));
    }

    /// Writes the elements of a primitive array.
    void writeElements(Object array) {
        if (array instanceof byte[] plain) {
            reserve(plain.length);
            System.arraycopy(plain, 0, array(), size(), plain.length);
            bytes.writeSkip(plain.length);
            return;
        }
        ValueLayout layout = Primitives.layoutOf(array.getClass().componentType());
        int count = Array.getLength(array);
        long length = count * layout.byteSize();
        reserve(length);
        byte[] target = array();
        int at = size();
        if (array instanceof boolean[] flags) { // A segment cannot copy these.
            for (int i = 0; i < count; i++) target[at + i] = (byte) (flags[i] ? 1 : 0);
        } else {
            MemorySegment.copy(array, 0, MemorySegment.ofArray(target), layout, at, count);
        }
        bytes.writeSkip(length);
    }

    /// Returns a stream that writes here.
    OutputStream asStream() {
        return new OutputStream() {
            @Override
            public void write(int value) {
                reserve(1).writeByte((byte) value);
            }

            @Override
            public void write(byte[] source, int offset, int length) {
                Objects.checkFromIndexSize(offset, length, source.length);
                reserve(length).write(source, offset, length);
            }
        };
    }

    int size() {
        return (int) bytes.writePosition();
    }

    /// Returns the array that holds the bytes until the buffer next grows.
    byte[] array() {
        return Objects.requireNonNull(bytes.underlyingObject());
    }

    /// Reads the first `length` bytes of [#array].
    Input asInput(int length) {
        return new Input(array(), bytes.readPositionRemaining(0, length));
    }

    Output clear() {
        bytes.clear();
        return this;
    }
}
