package io.hocket.core.engine;

import io.hocket.Status;
import io.hocket.Type;
import org.jspecify.annotations.Nullable;

/// Shares equal statuses, so that a program which repeats its messages allocates none.
final class Statuses {
    private static final int SLOTS = 4096;

    private final @Nullable Status[] recent = new Status[SLOTS];

    Status of(int source, int tag, long bytes, Type type) {
        long count = bytes >> Integer.numberOfTrailingZeros(type.bytes());
        int slot = (source * 67 + tag + (int) ((bytes * 0x9E3779B97F4A7C15L) >>> 52)) & (SLOTS - 1);
        Status status = recent[slot];
        return status != null && is(status, source, tag, count, type)
                ? status
                : findOrAdd(slot, source, tag, count, type);
    }

    /// Two statuses that want one slot share it and its neighbour.
    private Status findOrAdd(int slot, int source, int tag, long count, Type type) {
        int spare = slot ^ SLOTS / 2;
        Status status = recent[spare];
        if (status != null && is(status, source, tag, count, type)) return status;
        if (recent[slot] != null) recent[spare] = recent[slot];
        Status made = new Status(source, tag, count, type, false);
        recent[slot] = made;
        return made;
    }

    private static boolean is(Status status, int source, int tag, long count, Type type) {
        return status.source() == source && status.tag() == tag && status.count() == count && status.type() == type;
    }
}
