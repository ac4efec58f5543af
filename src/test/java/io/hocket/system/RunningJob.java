package io.hocket.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/// A command that [Jobs] started. Closing it kills whatever of it still runs.
public final class RunningJob implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(5);

    private final Path stdout;
    private final Path stderr;
    private final Process process;
    private final Instant deadline;
    /// Remembered because a process whose parent has died is nobody's descendant.
    private final Set<ProcessHandle> seen = new HashSet<>();

    RunningJob(ProcessBuilder builder, Duration timeout) {
        try {
            stdout = Files.createTempFile("hocket-test-", ".out");
            stderr = Files.createTempFile("hocket-test-", ".err");
            process = builder.redirectOutput(stdout.toFile())
                    .redirectError(stderr.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        deadline = Instant.now().plus(timeout);
    }

    /// Returns the launcher's process.
    public ProcessHandle launcher() {
        return process.toHandle();
    }

    /// Returns the processes below the launcher. The ranks are among them only under `--fresh`.
    public List<ProcessHandle> descendants() {
        List<ProcessHandle> descendants = process.descendants().toList();
        seen.addAll(descendants);
        return descendants;
    }

    public String stdout() {
        return read(stdout);
    }

    public String stderr() {
        return read(stderr);
    }

    /// Writes `text` to standard input and closes it, without waiting for the job to read.
    public void endInput(String text) {
        Thread.ofPlatform().daemon().start(() -> {
            try (OutputStream in = process.getOutputStream()) {
                in.write(text.getBytes(UTF_8));
            } catch (IOException jobEnded) {
                // A job need not read its input.
            }
        });
    }

    /// Waits until `count` lines of standard output start with `prefix`, and returns them.
    public List<String> awaitLines(String prefix, int count) {
        awaitThat(count + " lines that start with " + prefix, () -> {
            boolean ended = !process.isAlive();
            if (linesStarting(prefix).size() >= count) return true;
            if (ended) throw failure("the command ended before it wrote " + prefix);
            return false;
        });
        descendants();
        return linesStarting(prefix);
    }

    /// Waits until `count` lines of standard output are `prefix` and a process id, and returns those processes.
    public List<ProcessHandle> awaitProcesses(String prefix, int count) {
        return awaitLines(prefix, count).stream()
                .map(line -> ProcessHandle.of(
                                Long.parseLong(line.substring(prefix.length()).strip()))
                        .orElseThrow())
                .toList();
    }

    /// Waits until none of `processes` runs, within the command's timeout.
    public void awaitEndOf(List<ProcessHandle> processes) {
        awaitThat(processes + " to end", () -> processes.stream().noneMatch(RunningJob::isRunning));
    }

    /// Waits for the command to end.
    public JobResult await() {
        awaitThat("the command to end", () -> !process.isAlive());
        return new JobResult(process.exitValue(), stdout(), stderr());
    }

    /// Waits for a condition, within the command's timeout.
    public void awaitThat(String what, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) throw failure("timed out waiting for " + what);
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    /// Sends a signal, such as `INT` or `STOP`, to processes of this job.
    public void signal(String name, List<ProcessHandle> targets) {
        descendants();
        StringBuilder command = new StringBuilder("kill -s ").append(name);
        targets.forEach(target -> command.append(' ').append(target.pid()));
        Jobs.command("sh", "-c", command.toString()).run().assertSuccess();
    }

    /// Returns whether a process runs. Unlike [ProcessHandle#isAlive], this does not count one that awaits reaping.
    public static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && Files.exists(Path.of("/proc/" + process.pid() + "/exe"));
    }

    @Override
    public void close() {
        if (process.isAlive()) descendants();
        process.destroyForcibly();
        seen.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
        try {
            Files.deleteIfExists(stdout);
            Files.deleteIfExists(stderr);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> linesStarting(String prefix) {
        return stdout().lines().filter(line -> line.startsWith(prefix)).toList();
    }

    private AssertionError failure(String what) {
        return new AssertionError(what + "\nstandard output:\n" + stdout() + "\nstandard error:\n" + stderr());
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
