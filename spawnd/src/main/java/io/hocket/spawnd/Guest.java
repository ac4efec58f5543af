package io.hocket.spawnd;

import io.hocket.spawnd.client.Fields;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/// A part of the command that lives in a shared daemon, where it stays warm. It has a public constructor that takes
/// nothing.
public interface Guest {
    /// Takes a client's message.
    ///
    /// @param socket where the daemon listens
    void receive(Path socket, Fields.Reader message) throws IOException;

    /// Called once the daemon's jobs have ended. The process ends when this returns, which it must within `limit`.
    void leave(Duration limit) throws IOException, InterruptedException;
}
