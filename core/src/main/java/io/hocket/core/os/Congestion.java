package io.hocket.core.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/// A TCP socket's congestion control, for which Java has no option.
public final class Congestion {
    private static final int IPPROTO_TCP = 6;
    private static final int TCP_CONGESTION = 13;
    private static final int NAME_BYTES = 16;
    private static final MemorySegment GET = Linux.function("getsockopt");
    private static final MemorySegment SET = Linux.function("setsockopt");

    private Congestion() {}

    /// Takes a socket off BBR, which spaces packets out at the rate that it has seen so far. Between the bursts of a
    /// job that rate stays far below the link's. Linux lets every user choose Reno, and some hosts allow Cubic.
    public static void avoidPacing(int socket) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(NAME_BYTES + 1);
            long length = arena.allocateFrom(ValueLayout.JAVA_INT, NAME_BYTES).address();
            Linux.call(GET, socket, IPPROTO_TCP, TCP_CONGESTION, name.address(), length);
            if (!name.getString(0).startsWith("bbr")) return;
            for (String other : List.of("cubic", "reno")) {
                name.setString(0, other);
                if ((int) Linux.call(SET, socket, IPPROTO_TCP, TCP_CONGESTION, name.address(), other.length()) == 0)
                    return;
            }
        }
    }
}
