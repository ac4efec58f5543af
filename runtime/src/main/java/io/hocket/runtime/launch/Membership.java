package io.hocket.runtime.launch;

import io.hocket.ProcessName;
import java.nio.file.Path;
import java.util.Optional;

/// A process's place in a job, and its line to the launcher.
public interface Membership {
    ProcessName name();

    /// Returns the number of ranks in the job.
    int size();

    /// Returns the folder of this host's control driver. A lone process has none, and needs none.
    Optional<Path> controlFolder();

    /// Tells the launcher that this rank has failed, so that it ends the job.
    void fail(Throwable cause);

    /// Tells the launcher that this rank has left the job in good order.
    void leave();
}
