package io.hocket;

import org.jspecify.annotations.Nullable;

/// A call that could not do what was asked. The message names the ranks and values involved.
public class HocketException extends RuntimeException {
    /// Creates an exception with a message.
    public HocketException(String message) {
        super(message);
    }

    /// Creates an exception with a message and a cause.
    public HocketException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
