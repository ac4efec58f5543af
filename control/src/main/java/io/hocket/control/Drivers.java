package io.hocket.control;

import io.hocket.shaded.aeron.Aeron;
import io.hocket.shaded.aeron.driver.MediaDriver;
import io.hocket.shaded.agrona.ErrorHandler;
import io.hocket.shaded.agrona.concurrent.AgentInvoker;
import io.hocket.shaded.agrona.concurrent.NoOpLock;
import java.nio.file.Path;
import java.time.Duration;

/// What all of Hocket's media drivers and their clients have in common.
public final class Drivers {
    /// Stands for "never" in Aeron's timeouts, so that a paused process loses nothing; death is found by other means.
    /// It stays below the age of the epoch, or a client could not tell that its driver has closed.
    static final Duration TIMEOUT = Duration.ofDays(3650);

    private Drivers() {}

    /// Returns the settings of a driver.
    ///
    /// @param folder one that does not exist, inside a private one: Aeron creates it with default permissions
    public static MediaDriver.Context context(Path folder) {
        long timeoutNanos = TIMEOUT.toNanos();
        return new MediaDriver.Context()
                .aeronDirectoryName(folder.toString())
                .dirDeleteOnShutdown(true)
                .asyncTaskExecutorThreads(0)
                .termBufferSparseFile(false)
                .performStorageChecks(false)
                .counterValuesBufferLength(1024 * 1024)
                .driverTimeoutMs(TIMEOUT.toMillis())
                .clientLivenessTimeoutNs(timeoutNanos)
                .imageLivenessTimeoutNs(timeoutNanos)
                .publicationConnectionTimeoutNs(timeoutNanos)
                .publicationUnblockTimeoutNs(2 * timeoutNanos); // Aeron wants it above the client's liveness.
    }

    /// Returns the settings of a client that has no thread, and is used by one at a time.
    public static Aeron.Context clientContext(Path folder) {
        return new Aeron.Context()
                .aeronDirectoryName(folder.toString())
                .driverTimeoutMs(TIMEOUT.toMillis())
                .useConductorAgentInvoker(true)
                .clientLock(NoOpLock.INSTANCE);
    }

    /// Runs an agent once, and returns how much it did. The invoker's own `invoke` closes its agent, for good and in
    /// silence, if it finds the thread interrupted.
    public static int work(AgentInvoker invoker, ErrorHandler errors) {
        try {
            return invoker.agent().doWork();
        } catch (Exception e) {
            errors.onError(e);
            return 0;
        }
    }
}
