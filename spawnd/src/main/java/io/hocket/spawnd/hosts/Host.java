package io.hocket.spawnd.hosts;

import io.hocket.spawnd.client.ProcFiles;
import java.io.IOException;

/// A host as the user names it.
///
/// @param slots how many ranks it takes before the next host gets any
/// @param maxSlots how many it takes at all
public record Host(String name, int slots, int maxSlots) {
    public static final String LOCALHOST = "localhost";

    /// Returns the name that this host has for itself.
    public static String ownName() throws IOException {
        return ProcFiles.read("/proc/sys/kernel/hostname").strip();
    }

    /// Returns whether `name` is `localhost` or this host's own name, with or without its domain.
    public static boolean isThisOne(String name) throws IOException {
        String own = ownName();
        return name.equalsIgnoreCase(LOCALHOST)
                || name.equalsIgnoreCase(own)
                || name.equalsIgnoreCase(own.split("\\.", 2)[0]);
    }
}
