package io.hocket.spawnd;

import io.hocket.spawnd.client.ProcFiles;
import java.io.IOException;
import java.io.UncheckedIOException;

/// Tells whether the host has cores to spare at this moment.
final class HostLoad {
    /// The host's, like the load, and not only those that this process may use.
    private static final long CORES = count();

    private HostLoad() {}

    static boolean hasIdleCores(int wanted) {
        try {
            String runnable = ProcFiles.read("/proc/loadavg").split("[ /]", -1)[3];
            return Long.parseLong(runnable) - 1 <= Math.max(0, CORES - wanted); // This thread is one of them.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long count() {
        try {
            return ProcFiles.read("/proc/stat")
                    .lines()
                    .filter(line -> line.matches("cpu[0-9].*"))
                    .count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
