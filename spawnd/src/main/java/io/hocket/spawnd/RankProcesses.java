package io.hocket.spawnd;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;

/// The operating-system processes of a job, by rank. Signals go through [ProcessHandle], because
/// [Process#destroy] also closes the pipes, with the output still in them.
final class RankProcesses implements AutoCloseable {
    private static final Duration TIME_FOR_HOOKS = Duration.ofSeconds(2);
    private static final Duration TIME_TO_UNWIND = Duration.ofMillis(500);

    private final Terminal terminal;
    private final List<Process> processes = new ArrayList<>();
    private final List<ProcessHandle> descendants = new ArrayList<>();

    RankProcesses(Terminal terminal) {
        this.terminal = terminal;
    }

    int count() {
        return processes.size();
    }

    Process startNext(List<String> command) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectInput(processes.isEmpty() ? terminal.input() : Redirect.from(new File("/dev/null")))
                .redirectErrorStream(terminal.merged())
                .start();
        processes.add(process);
        return process;
    }

    long pid(int rank) {
        return processes.get(rank).pid();
    }

    /// A dying process loses this link with its memory, well before its parent learns the status.
    boolean isGone(int rank) {
        return rank < count() && Files.notExists(Path.of("/proc/" + pid(rank) + "/exe"));
    }

    /// Asks the other ranks to end, and gives the failed one a moment to end by itself. Returns its status if it does.
    OptionalInt stopAround(int failedRank) throws InterruptedException {
        Process failed = processes.get(failedRank);
        descendants.addAll(failed.descendants().toList());
        processes.stream().filter(process -> !process.equals(failed)).forEach(this::terminate);
        return failed.waitFor(TIME_TO_UNWIND) ? OptionalInt.of(failed.exitValue()) : OptionalInt.empty();
    }

    /// Ends the ranks that still run, and the processes that those started.
    @Override
    public void close() {
        processes.forEach(this::terminate);
        long deadlineNanos = System.nanoTime() + TIME_FOR_HOOKS.toNanos();
        try {
            for (Process process : processes) process.waitFor(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        processes.forEach(process -> process.toHandle().destroyForcibly());
        descendants.forEach(ProcessHandle::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
    }

    private void terminate(Process process) {
        if (!process.isAlive()) return;
        descendants.addAll(process.descendants().toList());
        process.toHandle().destroy();
    }
}
