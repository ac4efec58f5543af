package io.hocket.core;

import io.hocket.Hocket;
import io.hocket.Job;

/// The runtime, as [Hocket] finds it through `ServiceLoader`.
public interface JobProvider {
    /// See [Hocket#join].
    Job join();

    /// See [Hocket#run].
    void run(Hocket.Body body);
}
