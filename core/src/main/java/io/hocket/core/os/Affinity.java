package io.hocket.core.os;

import io.hocket.core.memory.Native;
import java.lang.foreign.MemorySegment;

/// Moves threads between cores.
public final class Affinity {
    private static final int MASK_BYTES = 128;
    private static final MemorySegment GET = Linux.function("sched_getaffinity");
    private static final MemorySegment SET = Linux.function("sched_setaffinity");
    private static final MemorySegment CURRENT = Linux.function("sched_getcpu");

    private Affinity() {}

    /// Does ahead of need what would make the first move take milliseconds.
    public static void link() {
        HostLoad.runnableThreads();
    }

    /// Moves the calling thread to another of the cores that it may use, if there is one, and leaves it free to move
    /// on.
    public static void leaveCore() {
        long mask = Linux.allocate(MASK_BYTES);
        int core = (int) Linux.call(CURRENT, 0, 0, 0, 0, 0);
        if (core >= 0 && core < MASK_BYTES * Byte.SIZE && (int) Linux.call(GET, 0, MASK_BYTES, mask, 0, 0) == 0) {
            long word = mask + (long) (core / Long.SIZE) * Long.BYTES;
            long allowed = Native.getLong(word);
            Native.putLong(word, allowed & ~(1L << core));
            Linux.call(SET, 0, MASK_BYTES, mask, 0, 0); // Refused if no core is left.
            Native.putLong(word, allowed);
            Linux.call(SET, 0, MASK_BYTES, mask, 0, 0);
        }
        Linux.free(mask);
    }
}
