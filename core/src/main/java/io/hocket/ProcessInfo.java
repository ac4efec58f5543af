package io.hocket;

/// A row of the [ProcessTable].
///
/// @param name the process's job and rank
/// @param host the name of its host
/// @param architecture its processor architecture, as in `os.arch`
/// @param pid its process id on that host
/// @param local whether this process can reach it through shared memory
public record ProcessInfo(ProcessName name, String host, String architecture, long pid, boolean local) {}
