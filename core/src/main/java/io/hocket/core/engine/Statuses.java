package io.hocket.core.engine;

import io.hocket.Status;
import io.hocket.Type;
import org.jspecify.annotations.Nullable;

/// Shares equal statuses, so that a program which repeats its messages allocates none. Threads may race here, because
/// a status is immutable.
final class Statuses {
    private static final int SLOTS = 4096;
    /// A status that is not kept does not escape, so the JIT need not allocate it. That serves tags that never repeat.
    private static final int MISSES_PER_KEEP = 128;

    private final @Nullable Status[] recent = new Status[SLOTS];
    private int misses;

    Status of(int source, int tag, long bytes, Type type) {
        long count = bytes >> Integer.numberOfTrailingZeros(type.bytes());
        Status known = find(source, tag, count, type);
        return known != null ? known : new Status(source, tag, count, type, false);
    }

    /// A status may be in either of two slots.
    private @Nullable Status find(int source, int tag, long count, Type type) {
        int slot = (source * 67 + tag + (int) ((count * 0x9E3779B97F4A7C15L) >>> 52)) & (SLOTS - 1);
        Status first = recent[slot];
        if (first != null && is(first, source, tag, count, type)) return first;
        Status second = recent[slot ^ SLOTS / 2];
        if (second != null && is(second, source, tag, count, type)) return second;
        if (second != null && ++misses % MISSES_PER_KEEP != 0) return null;
        Status made = new Status(source, tag, count, type, false);
        if (first != null) recent[slot ^ SLOTS / 2] = first;
        recent[slot] = made;
        return made;
    }

    private static boolean is(Status status, int source, int tag, long count, Type type) {
        return status.source() == source && status.tag() == tag && status.count() == count && status.type() == type;
    }
}
