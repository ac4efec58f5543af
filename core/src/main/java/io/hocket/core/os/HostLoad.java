package io.hocket.core.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/// Tells how many of the host's cores have nothing to run at this moment.
public final class HostLoad {
    private static final int SC_NPROCESSORS_ONLN = 84;

    /// The host's, like the load, and not only those that this process may use.
    public static final int CORES = (int) Linux.call(Linux.function("sysconf"), SC_NPROCESSORS_ONLN, 0, 0, 0, 0);

    private HostLoad() {}

    /// Returns the number of threads that run or want to, the caller included.
    public static int runnableThreads() {
        try (InputStream in = new FileInputStream("/proc/loadavg")) {
            String load = new String(in.readNBytes(128), ISO_8859_1);
            int slash = load.indexOf('/');
            return Integer.parseInt(load, load.lastIndexOf(' ', slash) + 1, slash, 10);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Returns whether `wanted` more threads would have a core each, or else the caller is all that runs.
    public static boolean hasIdleCores(int wanted) {
        return runnableThreads() - 1 <= Math.max(0, CORES - wanted);
    }
}
