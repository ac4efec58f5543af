package io.hocket;

import java.util.List;
import java.util.Optional;

/// The processes that this one knows.
public interface ProcessTable {
    /// Returns this process.
    ProcessInfo self();

    /// Returns the processes of this job, in rank order.
    List<ProcessInfo> world();

    /// Returns every known process, of any job.
    List<ProcessInfo> all();

    /// Looks a process up by name.
    Optional<ProcessInfo> find(ProcessName name);
}
