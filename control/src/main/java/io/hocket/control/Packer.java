package io.hocket.control;

import java.io.ByteArrayOutputStream;

/// Builds a control message, big-endian on every machine. [Unpacker] reads it.
final class Packer {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    Packer putByte(int value) {
        out.write(value);
        return this;
    }

    Packer putInt(int value) {
        return putByte(value >>> 24).putByte(value >>> 16).putByte(value >>> 8).putByte(value);
    }

    Packer putLong(long value) {
        return putInt((int) (value >>> 32)).putInt((int) value);
    }

    /// Adds a length and that many bytes.
    Packer putBytes(byte[] value) {
        putInt(value.length);
        out.writeBytes(value);
        return this;
    }

    /// Adds a length and that many UTF-16 units, which keeps any string intact.
    Packer putText(String value) {
        putInt(value.length());
        for (int i = 0; i < value.length(); i++) putByte(value.charAt(i) >>> 8).putByte(value.charAt(i));
        return this;
    }

    byte[] toBytes() {
        return out.toByteArray();
    }
}
