package io.hocket.core.inspect;

/// Counts of messages and of their bytes, those that carry a collective's data included.
public record Traffic(long sentMessages, long sentBytes, long receivedMessages, long receivedBytes) {
    public static final Traffic NONE = new Traffic(0, 0, 0, 0);

    public Traffic plus(Traffic other) {
        return new Traffic(
                sentMessages + other.sentMessages,
                sentBytes + other.sentBytes,
                receivedMessages + other.receivedMessages,
                receivedBytes + other.receivedBytes);
    }
}
