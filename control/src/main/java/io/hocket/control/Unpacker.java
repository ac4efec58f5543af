package io.hocket.control;

import io.hocket.HocketException;
import java.nio.ByteBuffer;

/// Reads what a [Packer] wrote. Every length is checked against the bytes that remain before anything is allocated.
final class Unpacker {
    private final ByteBuffer in;
    private final String what;
    private final int source;

    /// Starts on `what`, such as "process record", which came from the rank `source`.
    Unpacker(byte[] bytes, String what, int source) {
        this.in = ByteBuffer.wrap(bytes);
        this.what = what;
        this.source = source;
    }

    byte getByte() {
        return require(Byte.BYTES).get();
    }

    int getInt() {
        return require(Integer.BYTES).getInt();
    }

    long getLong() {
        return require(Long.BYTES).getLong();
    }

    byte[] getBytes() {
        byte[] value = new byte[getLength(Byte.BYTES)];
        in.get(value);
        return value;
    }

    String getText() {
        char[] value = new char[getLength(Character.BYTES)];
        for (int i = 0; i < value.length; i++) value[i] = in.getChar();
        return new String(value);
    }

    /// Reads a byte as an index into `choices`.
    <T> T getChoice(T[] choices) {
        int index = getByte();
        if (index < 0 || index >= choices.length) throw malformed("it has the unknown code " + index);
        return choices[index];
    }

    boolean hasMore() {
        return in.hasRemaining();
    }

    /// Checks that everything has been read.
    void finish() {
        if (hasMore()) throw malformed(in.remaining() + " bytes are left over");
    }

    HocketException malformed(String detail) {
        return new HocketException("the %s from rank %d is malformed: %s".formatted(what, source, detail));
    }

    private int getLength(int elementBytes) {
        int length = getInt();
        require((long) length * elementBytes);
        return length;
    }

    private ByteBuffer require(long bytes) {
        if (bytes < 0 || bytes > in.remaining()) {
            throw malformed("a field needs %d bytes, and %d remain".formatted(bytes, in.remaining()));
        }
        return in;
    }
}
