package io.hocket.runtime.objects;

import io.hocket.control.JvmFlags;
import io.hocket.shaded.chronicle.bytes.Bytes;
import io.hocket.shaded.chronicle.core.shutdown.PriorityHook;
import java.util.List;
import java.util.Map;

/// Initialises Chronicle Bytes, once for the process, so that it prints nothing, starts no thread and reads no file.
final class Chronicle {
    /// Read once, as classes initialise. They are set only for that time, and only where the user has not set them.
    private static final Map<String, String> START_PROPERTIES = Map.of(
            // Otherwise it copies a file of that name, from the working folder or its parent, into the properties.
            "system.properties", "/dev/null",
            "background.releaser", "false",
            "disable.perf.info", "true",
            // Stops the warning that there is no logger.
            "slf4j.internal.verbosity", "ERROR");

    private static volatile boolean started;

    private Chronicle() {}

    static void start() {
        if (!started) startOnce();
    }

    private static synchronized void startOnce() {
        if (started) return;
        JvmFlags.requireForChronicle();
        System.setProperty("chronicle.analytics.disable", "true");
        List<String> unset = START_PROPERTIES.keySet().stream()
                .filter(name -> System.getProperty(name) == null)
                .toList();
        unset.forEach(name -> System.setProperty(name, START_PROPERTIES.get(name)));
        try {
            boolean hadHook = PriorityHook.getRegisteredHook() != null;
            Bytes.allocateElasticOnHeap().releaseLast();
            // The hook only stops the background releaser, and would retire the worker as one of the job's.
            if (!hadHook && unset.contains("background.releaser")) PriorityHook.clear();
        } finally {
            unset.forEach(System::clearProperty);
        }
        started = true;
    }
}
