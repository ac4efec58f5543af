package io.hocket.control;

import java.nio.file.Path;
import java.time.Duration;

/// What a control driver and its clients agree on.
///
/// @param path the private folder that holds the driver's files
record DriverFolder(Path path) {
    /// Stands for "never" in Aeron's timeouts, so that a paused process loses nothing; the launcher detects death by
    /// process exit. It stays below the age of the epoch, or a client could not tell that its driver has closed.
    static final Duration TIMEOUT = Duration.ofDays(3650);

    /// Returns Aeron's own folder. It is one level down because Aeron creates it with default permissions.
    String aeronDirectory() {
        return path.resolve("aeron").toString();
    }

    /// Returns the file that appears once the driver runs. Aeron's own wait for a driver cannot be abandoned.
    Path readyFile() {
        return path.resolve("ready");
    }
}
