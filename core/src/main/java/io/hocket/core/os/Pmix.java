package io.hocket.core.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/// A client's calls to the PMIx library. The layouts are those of `pmix_common.h` in versions 4 and 5:
///
///     pmix_proc_t    260 bytes   0 name of the job, 256 rank
///     pmix_value_t    32 bytes   0 type, 8 data
///     pmix_info_t    552 bytes   0 key, 512 flags, 520 value
///
/// A process makes a handful of calls, so neither their arguments nor their results are freed.
public final class Pmix {
    /// In place of a rank, for what is known of the job.
    public static final int WHOLE_JOB = -2;

    private static final long PROC_BYTES = 260;
    private static final long PROC_RANK = 256;
    private static final long VALUE_BYTES = 32;
    private static final long VALUE_DATA = 8;
    private static final long INFO_BYTES = 552;
    private static final long INFO_VALUE = 520;
    private static final short BOOL = 1;
    private static final short STRING = 3;
    private static final short INT = 6;
    private static final short UINT32 = 14;
    private static final int GLOBAL_SCOPE = 3;

    private final Arena arena = Arena.global();
    private final SymbolLookup library;
    private final MemorySegment self = allocate(PROC_BYTES);

    /// Loads the library and connects to the launcher.
    ///
    /// @throws IllegalArgumentException if there is no such library
    public Pmix(String libraryName) throws IOException {
        library = SymbolLookup.libraryLookup(libraryName, arena);
        call("PMIx_Init", self.address(), 0, 0, 0, 0);
    }

    public void put(String key, String text) throws IOException {
        MemorySegment value = allocate(VALUE_BYTES);
        value.set(JAVA_SHORT, 0, STRING);
        value.set(JAVA_LONG, VALUE_DATA, addressOf(text));
        call("PMIx_Put", GLOBAL_SCOPE, addressOf(key), value.address(), 0, 0);
        call("PMIx_Commit", 0, 0, 0, 0, 0);
    }

    /// Waits for all ranks, and brings what they have put to this node.
    public void fence() throws IOException {
        MemorySegment collect = allocate(INFO_BYTES);
        collect.setString(0, "pmix.collect");
        collect.set(JAVA_SHORT, INFO_VALUE, BOOL);
        collect.set(JAVA_BOOLEAN, INFO_VALUE + VALUE_DATA, true);
        call("PMIx_Fence", 0, 0, collect.address(), 1, 0);
    }

    public int getNumber(int rank, String key) throws IOException {
        return get(rank, key, INT, UINT32).get(JAVA_INT, VALUE_DATA);
    }

    public String getText(int rank, String key) throws IOException {
        return get(rank, key, STRING, STRING)
                .get(ADDRESS, VALUE_DATA)
                .reinterpret(Integer.MAX_VALUE)
                .getString(0);
    }

    /// Asks the launcher to end the job with status 1.
    public void abort() throws IOException {
        call("PMIx_Abort", 1, addressOf("a rank failed"), 0, 0, 0);
    }

    public void finish() throws IOException {
        call("PMIx_Finalize", 0, 0, 0, 0, 0);
    }

    private MemorySegment get(int rank, String key, short type, short otherType) throws IOException {
        MemorySegment process = allocate(PROC_BYTES).copyFrom(self);
        process.set(JAVA_INT, PROC_RANK, rank);
        MemorySegment result = allocate(Long.BYTES);
        call("PMIx_Get", process.address(), addressOf(key), 0, 0, result.address());
        MemorySegment value = result.get(ADDRESS, 0).reinterpret(VALUE_BYTES);
        short found = value.get(JAVA_SHORT, 0);
        if (found != type && found != otherType) throw new IOException("PMIx gave " + key + " the type " + found);
        return value;
    }

    private void call(String function, long a, long b, long c, long d, long e) throws IOException {
        int status = (int) Linux.call(find(function), a, b, c, d, e);
        if (status == 0) return;
        long text = Linux.call(find("PMIx_Error_string"), status, 0, 0, 0, 0);
        throw new IOException(function + " failed: "
                + MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0));
    }

    private MemorySegment find(String function) throws IOException {
        return library.find(function).orElseThrow(() -> new IOException("the PMIx library has no " + function));
    }

    private MemorySegment allocate(long bytes) {
        return arena.allocate(bytes, Long.BYTES);
    }

    private long addressOf(String text) {
        return arena.allocateFrom(text).address();
    }
}
