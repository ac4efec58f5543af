package io.hocket.runtime.worker;

import io.hocket.core.os.Linux;
import io.hocket.spawnd.client.ProcFiles;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Finds memory that programs have kept after their end: class loaders, heap and native memory.
final class MemoryCheck {
    private static final int LOADERS_BETWEEN_COLLECTIONS = 1000;
    private static final int MAX_LEAKED_LOADERS = 100;
    private static final long GARBAGE_BYTES = 128L << 20;
    private static final long MAX_KEPT_HEAP_BYTES = 64L << 20;
    private static final long MAX_NATIVE_BYTES = 512L << 20;

    private final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();

    void watch(ClassLoader loader) {
        loaders.add(new WeakReference<>(loader));
    }

    Optional<String> check(Runnable beforePause) throws IOException {
        long residentBytes = Long.parseLong(ProcFiles.read("/proc/self/statm").split(" ", 3)[1]) * Linux.PAGE_BYTES;
        long nativeBytes = residentBytes - Runtime.getRuntime().totalMemory();
        if (nativeBytes > MAX_NATIVE_BYTES)
            return Optional.of("it holds " + (nativeBytes >> 20) + " MiB outside its heap");
        if (loaders.size() < LOADERS_BETWEEN_COLLECTIONS && heapBytes() < GARBAGE_BYTES) return Optional.empty();
        beforePause.run();
        System.gc();
        loaders.removeIf(loader -> loader.refersTo(null));
        if (loaders.size() > MAX_LEAKED_LOADERS)
            return Optional.of("the classes of " + loaders.size() + " jobs cannot be unloaded");
        long kept = heapBytes();
        return kept > MAX_KEPT_HEAP_BYTES
                ? Optional.of("its jobs have kept " + (kept >> 20) + " MiB of heap")
                : Optional.empty();
    }

    private static long heapBytes() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
