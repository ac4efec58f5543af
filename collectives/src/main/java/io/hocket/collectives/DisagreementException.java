package io.hocket.collectives;

import io.hocket.HocketException;

/// The ranks did not make the same collective call. It has failed on all of them before any data moved, and the
/// communicator is still usable.
public final class DisagreementException extends HocketException {
    DisagreementException(String complaint) {
        super("the ranks disagree on a collective: " + complaint);
    }

    /// Users know this as a [HocketException].
    @Override
    @SuppressWarnings("OverrideThrowableToString")
    public String toString() {
        return HocketException.class.getName() + ": " + getMessage();
    }
}
