package io.hocket.control;

import java.nio.file.Path;

/// What a control driver and its clients agree on.
///
/// @param path the private folder that holds the driver's files
record DriverFolder(Path path) {

    /// Returns Aeron's own folder. It is one level down because Aeron creates it with default permissions.
    Path aeronDirectory() {
        return path.resolve("aeron");
    }

    /// Returns the file that appears once the driver runs. Aeron's own wait for a driver cannot be abandoned.
    Path readyFile() {
        return path.resolve("ready");
    }
}
