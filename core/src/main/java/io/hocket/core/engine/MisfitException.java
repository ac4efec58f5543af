package io.hocket.core.engine;

import io.hocket.HocketException;

/// A message did not fit its receive.
public final class MisfitException extends HocketException {
    private final boolean tooLong;

    MisfitException(String message, boolean tooLong) {
        super(message);
        this.tooLong = tooLong;
    }

    /// Returns whether the message was of the right type, but longer than the receive.
    public boolean isTooLong() {
        return tooLong;
    }

    /// Users know this as a [HocketException].
    @Override
    @SuppressWarnings("OverrideThrowableToString")
    public String toString() {
        return HocketException.class.getName() + ": " + getMessage();
    }
}
