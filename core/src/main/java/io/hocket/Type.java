package io.hocket;

/// The type of a [Span]'s elements. It travels with every message, and the receiver's must be the same.
public enum Type {
    BYTE(0),
    BOOLEAN(0),
    CHAR(1),
    SHORT(1),
    INT(2),
    FLOAT(2),
    LONG(3),
    DOUBLE(3),
    /// The bytes of an encoded object. A probe reports it for a message from [Comm#sendObject]; no span has it.
    OBJECT(0);

    private final int bytes;

    Type(int log2Bytes) {
        this.bytes = 1 << log2Bytes;
    }

    /// Returns the size of one element in bytes.
    public int bytes() {
        return bytes;
    }
}
