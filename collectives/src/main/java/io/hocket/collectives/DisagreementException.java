package io.hocket.collectives;

import io.hocket.HocketException;

/// The ranks did not make the same collective call. It has failed on all of them before any data moved, and the
/// communicator is still usable.
public final class DisagreementException extends HocketException {
    private final boolean sameOutline;

    DisagreementException(String complaint, boolean sameOutline) {
        super("the ranks disagree on a collective: " + complaint);
        this.sameOutline = sameOutline;
    }

    /// Returns whether all ranks named one collective and one root, and all or none of them blocked. The answer is the
    /// same on every rank, so they can act on it together.
    public boolean hasSameOutline() {
        return sameOutline;
    }

    /// Users know this as a [HocketException].
    @Override
    @SuppressWarnings("OverrideThrowableToString")
    public String toString() {
        return HocketException.class.getName() + ": " + getMessage();
    }
}
