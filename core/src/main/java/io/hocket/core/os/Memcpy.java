package io.hocket.core.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/// The C library's copy, for large writes to memory that another core has cached.
///
/// The JVM copies with vector stores, each of which first fetches the line that it overwrites from that core. The C
/// library uses the processor's string instruction, which does not. It is linked on first use.
public final class Memcpy {
    /// Below this the C library uses vector stores too.
    public static final long MIN_BYTES = 4096;

    private static final class Linked {
        static final MethodHandle MEMCPY = Linker.nativeLinker()
                .downcallHandle(
                        Linker.nativeLinker().defaultLookup().findOrThrow("memmove"),
                        FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG),
                        Linker.Option.critical(true));
    }

    private Memcpy() {}

    /// Copies all of `source`. The segments' lifetimes are checked, but not whether the target is writable.
    public static void copy(MemorySegment source, MemorySegment target, long targetAt) {
        long bytes = source.byteSize();
        try {
            Linked.MEMCPY.invokeExact(target.asSlice(targetAt, bytes), source, bytes);
        } catch (Throwable failure) {
            throw Linux.unchecked(failure);
        }
    }
}
