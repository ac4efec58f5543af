package io.hocket.core.inspect;

/// Counts of messages and of their bytes, those that carry a collective's data included.
public record Traffic(long sentMessages, long sentBytes, long receivedMessages, long receivedBytes) {
    public static final int COUNTS = 4;
}
