package io.hocket.cli;

import io.hocket.HocketException;

/// The command line is wrong.
final class UsageException extends HocketException {
    UsageException(String message) {
        super(message);
    }
}
