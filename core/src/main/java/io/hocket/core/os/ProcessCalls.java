package io.hocket.core.os;

import io.hocket.Type;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.Spans;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// The Linux calls with which the daemon and its workers arrange descriptors, sessions and environments.
public final class ProcessCalls {
    /// What [#read] returns when there is nothing to read yet.
    static final int NOTHING_YET = -2;

    private static final int O_NOCTTY = 0x100;
    private static final int O_NONBLOCK = 0x800;
    private static final int F_SETFL = 4;
    private static final int F_DUPFD_CLOEXEC = 1030;
    private static final long POLLIN = 1;

    private static final MemorySegment DUP2 = Linux.function("dup2");
    private static final MemorySegment FCNTL = Linux.function("fcntl");
    private static final MemorySegment GETPPID = Linux.function("getppid");
    private static final MemorySegment POLL = Linux.function("poll");
    private static final MemorySegment READ = Linux.function("read");

    /// The two descriptors of a pipe, whose reading end never blocks.
    public record Pipe(int reading, int writing) {}

    private ProcessCalls() {}

    public static Pipe pipe() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ends = arena.allocate(ValueLayout.JAVA_INT, 2);
            Linux.callChecked(Linux.function("pipe2"), ends.address(), Linux.O_CLOEXEC | O_NONBLOCK, 0, 0, 0, 0);
            return new Pipe(ends.getAtIndex(ValueLayout.JAVA_INT, 0), ends.getAtIndex(ValueLayout.JAVA_INT, 1));
        }
    }

    /// Makes a named pipe that only this user can open.
    public static void makeFifo(Path path) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            Linux.callChecked(
                    Linux.function("mkfifo"),
                    arena.allocateFrom(path.toString()).address(),
                    0600,
                    0,
                    0,
                    0,
                    0);
        }
    }

    /// Waits until a descriptor can be read, for at most `millis`, or for ever if that is negative. May return early.
    ///
    /// @param scratch the address of eight bytes
    /// @return whether it can
    public static boolean awaitInput(int file, int millis, long scratch) {
        Native.putLong(scratch, POLLIN << 32 | file); // A pollfd, on a little-endian machine.
        return (int) Linux.call(POLL, scratch, 1, millis, 0, 0) > 0;
    }

    /// Reads from a pipe, and returns the number of bytes, zero at its end, or [#NOTHING_YET].
    public static int read(int file, long address, int bytes) {
        long count = Linux.call(READ, file, address, bytes, 0, 0);
        return count < 0 ? NOTHING_YET : (int) count;
    }

    /// Returns a second descriptor of the same open file.
    public static int duplicate(int file) throws IOException {
        return (int) Linux.callChecked(FCNTL, file, F_DUPFD_CLOEXEC, 3, 0, 0, 0);
    }

    /// Makes `target` a descriptor of what `source` has open.
    public static void redirect(int target, int source) throws IOException {
        Linux.callChecked(DUP2, source, target, 0, 0, 0, 0);
    }

    /// Makes a file standard input, without waiting for a pipe's writer and without adopting a terminal.
    public static void redirectInput(Path file, long position) throws IOException {
        int opened = Linux.open(file, O_NOCTTY | O_NONBLOCK);
        try {
            Linux.callChecked(FCNTL, opened, F_SETFL, 0, 0, 0, 0);
            if (position != 0) Linux.callChecked(Linux.function("lseek"), opened, position, 0, 0, 0, 0);
            redirect(0, opened);
        } finally {
            Linux.closeFile(opened);
        }
    }

    /// Leaves the terminal's session, and so its signals.
    public static void startSession() {
        Linux.call(Linux.function("setsid"), 0, 0, 0, 0, 0);
    }

    public static int parentId() {
        return (int) Linux.call(GETPPID, 0, 0, 0, 0, 0);
    }

    /// Points the C library at another environment, and returns its address, to be freed once it has been replaced.
    ///
    /// @param block `NAME=VALUE` entries, each ended by NUL
    public static long replaceEnvironment(byte[] block) {
        int entries = 0;
        for (byte value : block) entries += value == 0 ? 1 : 0;
        long table = Linux.allocate((entries + 1L) * Long.BYTES + block.length);
        long text = table + (entries + 1L) * Long.BYTES;
        Spans.ofArray(block, block.length, Type.BYTE).read(0, text, block.length);
        long slot = table;
        for (int i = 0; i < block.length; i++) {
            if (i > 0 && block[i - 1] != 0) continue;
            Native.putLong(slot, text + i);
            slot += Long.BYTES;
        }
        Native.putLong(slot, 0);
        Native.putLongRelease(Linux.function("environ").address(), table);
        return table;
    }

    /// Returns the files of this process's shared libraries, from the dynamic linker's list (`link.h`).
    public static List<String> loadedLibraries() {
        List<String> files = new ArrayList<>();
        long first = Native.getLong(Linux.function("_r_debug").address() + Long.BYTES);
        for (long entry = first; entry != 0; entry = Native.getLong(entry + 3 * Long.BYTES)) {
            files.add(MemorySegment.ofAddress(Native.getLong(entry + Long.BYTES))
                    .reinterpret(Integer.MAX_VALUE)
                    .getString(0));
        }
        return files;
    }
}
