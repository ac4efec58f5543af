package io.hocket.core.os;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/// The Linux calls with which a JVM becomes another program.
public final class Exec {
    private static final int AF_UNIX = 1;
    private static final int SOCK_STREAM = 1;
    private static final int F_SETFD = 2;
    private static final int FD_CLOEXEC = 1;
    private static final int SIG_SETMASK = 2;
    private static final int SIGSET_BYTES = 128;
    private static final int PR_SET_PDEATHSIG = 1;
    private static final int SIGKILL = 9;

    private Exec() {}

    /// Returns the descriptor of a blocking connection to a Unix socket.
    public static int connect(byte[] path) throws IOException {
        int socket = (int) Linux.callChecked(Linux.function("socket"), AF_UNIX, SOCK_STREAM, 0, 0, 0, 0);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(Short.BYTES + path.length + 1L, Short.BYTES);
            address.set(ValueLayout.JAVA_SHORT, 0, (short) AF_UNIX);
            address.asSlice(Short.BYTES).copyFrom(MemorySegment.ofArray(path));
            Linux.callChecked(Linux.function("connect"), socket, address.address(), address.byteSize(), 0, 0, 0);
        }
        return socket;
    }

    /// Replaces this process with a command, which is looked for on the `PATH`. The command is killed if the thread
    /// that started this process ends.
    ///
    /// @param kept a descriptor that stays open besides the standard streams
    /// @return why it could not
    public static String become(List<byte[]> command, int kept) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment words = arena.allocate(ValueLayout.ADDRESS, command.size() + 1L);
            for (int i = 0; i < command.size(); i++) {
                words.setAtIndex(
                        ValueLayout.ADDRESS,
                        i,
                        arena.allocateFrom(
                                ValueLayout.JAVA_BYTE, Arrays.copyOf(command.get(i), command.get(i).length + 1)));
            }
            for (String name : Objects.requireNonNull(new File("/proc/self/fd").list())) {
                int file = Integer.parseInt(name);
                if (file > 2 && file != kept) Linux.call(Linux.function("fcntl"), file, F_SETFD, FD_CLOEXEC, 0, 0);
            }
            Linux.call(Linux.function("prctl"), PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
            Linux.call(
                    Linux.function("sigprocmask"),
                    SIG_SETMASK,
                    arena.allocate(SIGSET_BYTES).address(),
                    0,
                    0,
                    0);
            Linux.callChecked(
                    Linux.function("execvp"), words.get(ValueLayout.ADDRESS, 0).address(), words.address(), 0, 0, 0, 0);
            throw new IllegalStateException("execvp returned without an error");
        } catch (IOException refused) {
            return String.valueOf(refused.getMessage());
        }
    }
}
