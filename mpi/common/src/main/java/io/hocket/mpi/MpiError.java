package io.hocket.mpi;

import io.hocket.HocketException;
import org.jspecify.annotations.Nullable;

/// A failure of a known [ErrorClass]. Each dialect turns it into its own exception.
public final class MpiError extends HocketException {
    final ErrorClass errorClass;

    MpiError(ErrorClass errorClass, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }
}
