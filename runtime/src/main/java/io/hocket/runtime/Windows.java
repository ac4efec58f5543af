package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.Window;
import io.hocket.core.memory.Memory;
import io.hocket.runtime.window.ByteWindow;
import io.hocket.runtime.window.TypedWindow;

/// Makes windows, each on a communicator of its own.
final class Windows {
    private Windows() {}

    static Window allocate(Communicator parent, Type type, long count) {
        SharedSpan own = parent.allocate(type, count);
        try {
            return new TypedWindow(ofBytes(parent, own), own, own::close);
        } catch (RuntimeException failure) {
            own.close();
            throw failure;
        }
    }

    static Window over(Communicator parent, Span own) {
        return new TypedWindow(ofBytes(parent, own), own, () -> {});
    }

    static ByteWindow ofBytes(Communicator parent, Span own) {
        Memory memory = Memory.writable(own);
        if (memory.isConfined()) {
            throw new HocketException("rank " + parent.rank()
                    + ": other threads serve a window, so its span cannot be confined. Allocate it in a shared arena");
        }
        Communicator comm = parent.split("a window of " + memory.type(), 0, 0);
        try {
            return new ByteWindow(
                    comm,
                    comm.ends.engine(),
                    comm.ends.get(Ends.MESSAGES),
                    rank -> comm.members.get(rank).process().local(),
                    memory);
        } catch (RuntimeException failure) {
            comm.close();
            throw failure;
        }
    }
}
