package io.hocket.core.engine;

/// Why an engine has stopped, in words that need no others.
final class Stop extends RuntimeException {
    Stop(String report) {
        super(report);
    }
}
