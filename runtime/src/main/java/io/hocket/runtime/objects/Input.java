package io.hocket.runtime.objects;

import io.hocket.HocketException;
import io.hocket.shaded.chronicle.bytes.Bytes;
import io.hocket.shaded.chronicle.core.io.IORuntimeException;
import java.io.ByteArrayInputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.BufferUnderflowException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// Reads what an [Output] wrote. Every length is checked against the bytes that remain before anything is allocated.
final class Input {
    private final byte[] array;
    private final Bytes<byte[]> bytes;

    /// @param bytes a buffer on `array`
    Input(byte[] array, Bytes<byte[]> bytes) {
        this.array = array;
        this.bytes = bytes;
    }

    static Input of(byte[] array, int offset, int length) {
        return new Input(array, Bytes.wrapForRead(array).readPositionRemaining(offset, length));
    }

    static HocketException malformed(String detail) {
        return new HocketException("the encoded object is malformed: " + detail);
    }

    long remaining() {
        return bytes.readRemaining();
    }

    /// Returns the buffer, having checked that `count` more bytes are there. Past its end Chronicle reads zeros.
    Bytes<byte[]> require(long count) {
        if (count > remaining()) throw malformed("a field needs %d bytes, and %d remain".formatted(count, remaining()));
        return bytes;
    }

    int readCount() {
        try {
            long count = require(1).readStopBit();
            if (count < 0 || count > Integer.MAX_VALUE || remaining() < 0) throw malformed("a count is " + count);
            return (int) count;
        } catch (BufferUnderflowException | IORuntimeException e) {
            throw malformed("a count does not end");
        }
    }

    String readText() {
        int header = readCount();
        int length = header / 2;
        if (header % 2 == 1) return new String((char[]) readElements(char.class, length));
        return new String(array, skip(length), length, StandardCharsets.ISO_8859_1);
    }

    /// Reads `count` primitives into a new array.
    Object readElements(Class<?> primitive, int count) {
        if (primitive == byte.class) {
            int at = skip(count);
            return Arrays.copyOfRange(array, at, at + count);
        }
        ValueLayout layout = Primitives.layoutOf(primitive);
        int at = skip(count * layout.byteSize());
        Object elements = Array.newInstance(primitive, count);
        if (elements instanceof boolean[] flags) {
            for (int i = 0; i < count; i++) flags[i] = array[at + i] != 0;
        } else {
            MemorySegment.copy(MemorySegment.ofArray(array), layout, at, elements, 0, count);
        }
        return elements;
    }

    /// Returns the next `length` bytes as a stream.
    ByteArrayInputStream readStream(int length) {
        if (length < 0) throw malformed("a length is " + length);
        return new ByteArrayInputStream(array, skip(length), length);
    }

    /// Passes over `length` bytes, and returns where they start in the array.
    private int skip(long length) {
        int at = (int) require(length).readPosition();
        bytes.readSkip(length);
        return at;
    }
}
