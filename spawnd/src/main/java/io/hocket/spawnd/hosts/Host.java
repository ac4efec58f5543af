package io.hocket.spawnd.hosts;

import io.hocket.core.os.Place;

/// A host as the user names it.
///
/// @param slots how many ranks it takes before the next host gets any
/// @param maxSlots how many it takes at all
public record Host(String name, int slots, int maxSlots) {
    static final String LOCALHOST = "localhost";

    /// Returns whether `name` is `localhost` or this host's own name, with or without its domain.
    public static boolean isThisOne(String name) {
        String own = Place.HOST_NAME;
        return name.equalsIgnoreCase(LOCALHOST)
                || name.equalsIgnoreCase(own)
                || name.equalsIgnoreCase(own.split("\\.", 2)[0]);
    }
}
