package io.hocket.runtime.launch;

import io.hocket.core.os.Linux;

/// Says what to change when a rank has failed for want of descriptors, memory or threads. It opens no file, because
/// there may be no descriptor for one.
final class Shortages {
    private Shortages() {}

    /// Returns a line for the end of a failure's stack trace, or an empty text.
    static String adviceOn(String trace) {
        if (trace.contains("Too many open files")) {
            return "This process may have " + Linux.descriptorLimit() + " files open. Hocket needs one for each rank on"
                    + " its host, and two for each that it talks to elsewhere. Raise the hard limit of ulimit -n\n";
        }
        if (trace.contains("OutOfMemoryError: Java heap space")) {
            return "This rank's heap is " + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MiB. Raise -Xmx, or run fewer ranks on each host\n";
        }
        if (trace.contains("unable to create native thread")) {
            return "The system has refused a thread. Raise ulimit -u or the container's limit of processes\n";
        }
        return "";
    }
}
