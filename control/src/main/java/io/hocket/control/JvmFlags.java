package io.hocket.control;

import io.hocket.HocketException;
import io.hocket.shaded.agrona.UnsafeApi;

/// Turns a missing JVM flag into one message, ahead of the errors and warnings that a dependency would cause.
public final class JvmFlags {
    private static final String ON_CLASS_PATH = "--add-opens java.base/jdk.internal.misc=ALL-UNNAMED"
            + " --sun-misc-unsafe-memory-access=allow"
            + " --enable-native-access=ALL-UNNAMED";
    private static final String ON_MODULE_PATH = "--add-opens java.base/jdk.internal.misc=io.hocket.shaded"
            + " --sun-misc-unsafe-memory-access=allow"
            + " --enable-native-access=io.hocket,io.hocket.collectives,io.hocket.runtime,io.hocket.transport.udp"
            + " --add-modules ALL-DEFAULT";

    private JvmFlags() {}

    /// Checks that Agrona can reach the JDK's internals.
    public static void requireForAeron() {
        if (!Object.class.getModule().isExported("jdk.internal.misc", UnsafeApi.class.getModule())) {
            throw missing("to talk to other ranks");
        }
    }

    /// Checks that the JVM has been told to let Chronicle use `sun.misc.Unsafe`. Left to itself, it prints warnings.
    public static void requireForChronicle() {
        if (System.getProperty("sun.misc.unsafe.memory.access", "deny").equals("deny")) {
            throw missing("to send objects");
        }
    }

    private static HocketException missing(String purpose) {
        String flags = UnsafeApi.class.getModule().isNamed() ? ON_MODULE_PATH : ON_CLASS_PATH;
        return new HocketException("this JVM lacks a flag that Hocket needs " + purpose
                + ". Start it with `hocket run`, or give java these flags: " + flags);
    }
}
