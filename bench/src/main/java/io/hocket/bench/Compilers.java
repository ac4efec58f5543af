package io.hocket.bench;

import io.hocket.spawnd.client.ProcFiles;
import java.io.File;
import java.io.IOException;
import java.util.Objects;

/// Looks at this JVM's JIT compilers. Its own counter moves only when a compilation ends, which on a busy core can be
/// seconds after it began.
final class Compilers {
    private Compilers() {}

    /// Returns the CPU time of the compiler threads that exist now.
    static long nanos() {
        long nanos = 0;
        for (File thread : Objects.requireNonNull(new File("/proc/self/task").listFiles())) {
            try {
                if (!ProcFiles.read(thread + "/comm").matches("(?s)C[12] Compiler.*")) continue;
                nanos += Long.parseLong(ProcFiles.read(thread + "/schedstat").split(" ", 2)[0]);
            } catch (IOException ended) {
                // Threads come and go.
            }
        }
        return nanos;
    }
}
