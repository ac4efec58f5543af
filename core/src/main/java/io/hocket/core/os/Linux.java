package io.hocket.core.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hocket.HocketException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/// The Linux calls that Hocket needs, through the C library.
///
/// Linking a downcall takes milliseconds for each distinct signature, so all functions share one: six integer
/// arguments in registers, of which a function ignores those that it does not have.
public final class Linux {
    private static final boolean X86 = isX86();

    private static final long SYS_FUTEX = X86 ? 202 : 98;
    private static final long SYS_MEMBARRIER = X86 ? 324 : 283;
    private static final int O_RDWR = 2;
    static final int O_CLOEXEC = 0x80000;
    private static final int O_TMPFILE = 0x400000 | (X86 ? 0x10000 : 0x4000);
    private static final int OWNER_ONLY = 0600;
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_SHARED = 1;
    private static final int PUNCH_HOLE_KEEP_SIZE = 3;
    private static final int FUTEX_WAIT = 0;
    private static final int FUTEX_WAKE = 1;
    private static final int MEMBARRIER_PRIVATE_EXPEDITED = 8;
    private static final int MEMBARRIER_REGISTER_PRIVATE_EXPEDITED = 16;
    private static final int LOCK_SHARED_NOW = 1 | 4;
    private static final int LOCK_EXCLUSIVE_NOW = 2 | 4;
    private static final int EINTR = 4;
    private static final int RLIMIT_NOFILE = 7;

    private static final Linker LINKER = Linker.nativeLinker();
    private static final FunctionDescriptor SIGNATURE =
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle CALL = LINKER.downcallHandle(SIGNATURE);
    private static final MethodHandle CALL_WITH_ERRNO =
            LINKER.downcallHandle(SIGNATURE, Linker.Option.captureCallState("errno"));

    private static final MemorySegment SYSCALL = function("syscall");
    private static final MemorySegment MALLOC = function("malloc");
    private static final MemorySegment FREE = function("free");
    private static final MemorySegment FALLOCATE = function("fallocate");
    private static final MemorySegment OPEN = function("open");
    private static final MemorySegment CLOSE = function("close");
    private static final MemorySegment MMAP = function("mmap");
    private static final MemorySegment MUNMAP = function("munmap");
    private static final MemorySegment FLOCK = function("flock");

    /// The unit in which files are reserved and mapped.
    public static final long PAGE_BYTES = (int) call(function("getpagesize"), 0, 0, 0, 0, 0);

    private Linux() {}

    /// Creates a file that has no name, so that it is gone when the last process lets go of it.
    public static int createUnnamedFile(Path folder) throws IOException {
        return open(folder, O_TMPFILE | O_RDWR);
    }

    public static int openFile(Path file) throws IOException {
        return open(file, O_RDWR);
    }

    public static void closeFile(int file) {
        call(CLOSE, file, 0, 0, 0, 0);
    }

    /// Locks a file until this process closes and unmaps it, or dies.
    public static void holdFile(int file) throws IOException {
        callChecked(FLOCK, file, LOCK_EXCLUSIVE_NOW, 0, 0, 0, 0);
    }

    /// Returns whether the [#holdFile] of another descriptor still lasts.
    public static boolean isHeld(int file) {
        return (int) call(FLOCK, file, LOCK_SHARED_NOW, 0, 0, 0) != 0;
    }

    /// Gives a range of a file real memory, growing the file if need be, so that touching it cannot fault.
    public static void reserve(int file, long offset, long bytes) throws IOException {
        callChecked(FALLOCATE, file, 0, offset, bytes, 0, 0);
    }

    /// Frees a range of a file, which then reads as zeros.
    public static void unreserve(int file, long offset, long bytes) throws IOException {
        callChecked(FALLOCATE, file, PUNCH_HOLE_KEEP_SIZE, offset, bytes, 0, 0);
    }

    public static long map(int file, long offset, long bytes) throws IOException {
        return callChecked(MMAP, 0, bytes, PROT_READ_WRITE, MAP_SHARED, file, offset);
    }

    public static void unmap(long address, long bytes) {
        call(MUNMAP, address, bytes, 0, 0, 0);
    }

    /// Returns how many files this process may have open.
    public static long descriptorLimit() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(JAVA_LONG, 2);
            call(function("getrlimit"), RLIMIT_NOFILE, limits.address(), 0, 0, 0);
            return limits.get(JAVA_LONG, 0);
        }
    }

    /// Returns uninitialised memory of this process.
    public static long allocate(long bytes) {
        long address = call(MALLOC, bytes, 0, 0, 0, 0);
        if (address == 0)
            throw new HocketException("out of memory: could not allocate " + bytes
                    + " native bytes. Lower hocket.unexpected.bytes or -Xmx, or raise ulimit -v");
        return address;
    }

    public static void free(long address) {
        call(FREE, address, 0, 0, 0, 0);
    }

    /// Sleeps while the int at `address` is `expected`, at most for the `timespec` at `timeoutAddress`. May return
    /// early.
    public static void futexWait(long address, int expected, long timeoutAddress) {
        call(SYSCALL, SYS_FUTEX, address, FUTEX_WAIT, expected, timeoutAddress);
    }

    public static void futexWake(long address) {
        call(SYSCALL, SYS_FUTEX, address, FUTEX_WAKE, Integer.MAX_VALUE, 0);
    }

    /// Prepares for [#fenceAllThreads], which may take some milliseconds, and returns whether it is allowed.
    public static boolean enableFenceAllThreads() {
        return call(SYSCALL, SYS_MEMBARRIER, MEMBARRIER_REGISTER_PRIVATE_EXPEDITED, 0, 0, 0) == 0;
    }

    /// Returns when every thread of this process has passed through a full memory fence.
    public static void fenceAllThreads() {
        if (call(SYSCALL, SYS_MEMBARRIER, MEMBARRIER_PRIVATE_EXPEDITED, 0, 0, 0) != 0) {
            throw new HocketException("the membarrier system call failed");
        }
    }

    static int open(Path path, int flags) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocateFrom(path.toString()).address();
            return (int) callChecked(OPEN, name, flags | O_CLOEXEC, OWNER_ONLY, 0, 0, 0);
        }
    }

    static long call(MemorySegment function, long a, long b, long c, long d, long e) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d, e, 0L);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    /// A downcall throws nothing checked, whatever its handle declares.
    static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) throw error;
        return (RuntimeException) failure;
    }

    static long callChecked(MemorySegment function, long a, long b, long c, long d, long e, long f) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            while (true) {
                long result = (long) CALL_WITH_ERRNO.invokeExact(function, state, a, b, c, d, e, f);
                if ((int) result != -1) return result; // No page starts at an address that ends in -1.
                int errno = state.get(JAVA_INT, 0);
                if (errno != EINTR) throw new IOException(describe(errno));
            }
        } catch (IOException failure) {
            throw failure;
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    private static String describe(int errno) {
        long text = call(function("strerror"), errno, 0, 0, 0, 0);
        return MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0);
    }

    static MemorySegment function(String name) {
        return LINKER.defaultLookup().findOrThrow(name);
    }

    private static boolean isX86() {
        String platform = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        return switch (platform) {
            case "Linux on amd64" -> true;
            case "Linux on aarch64" -> false;
            default -> throw new HocketException("Hocket needs Linux on amd64 or aarch64, but this is " + platform);
        };
    }
}
