package io.hocket.junit;

import io.hocket.spawnd.Folders;
import io.hocket.spawnd.client.ProcFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/// What [Faults] does to a process.
enum Harm {
    KILL,
    FREEZE,
    THAW;

    private static final long POLL_NANOS = 200_000;

    void inflictOn(ProcessHandle process) {
        if (this == KILL) {
            process.destroyForcibly();
            return;
        }
        try {
            // The host has no flag for native calls, and only the shell's own kill is on every system.
            new ProcessBuilder("/bin/sh", "-c", "kill -" + (this == FREEZE ? "STOP " : "CONT ") + process.pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        while (this == FREEZE && hasRunningThread(process)) LockSupport.parkNanos(POLL_NANOS);
    }

    private static boolean hasRunningThread(ProcessHandle process) {
        try {
            for (Path thread : Folders.list(Path.of("/proc/" + process.pid() + "/task"))) {
                String stat = ProcFiles.read(thread + "/stat");
                if ("TtZX".indexOf(stat.charAt(stat.lastIndexOf(')') + 2)) < 0) return true;
            }
            return false;
        } catch (IOException threadOrProcessEnded) {
            return process.isAlive();
        }
    }
}
