package io.hocket.spawnd;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Ends the processes of a job that has failed. A worker that has finished its rank is left alone.
final class RankProcesses implements AutoCloseable {
    private static final Duration TIME_FOR_HOOKS = Duration.ofSeconds(2);
    private static final Duration TIME_TO_UNWIND = Duration.ofMillis(500);

    private final LocalRanks owner;
    private final List<Worker> workers;
    private final Set<Process> ending = new LinkedHashSet<>();
    private final List<ProcessHandle> descendants = new ArrayList<>();

    RankProcesses(LocalRanks owner, List<Worker> workers) {
        this.owner = owner;
        this.workers = workers;
    }

    /// Asks the other ranks to end, and gives the failed one a moment to end by itself. Returns its status if it does,
    /// and else zero.
    int stopAround(Worker failed) throws InterruptedException {
        Process process = condemn(failed);
        for (Worker worker : workers) {
            if (!worker.equals(failed)) terminate(worker);
        }
        return process != null && process.waitFor(TIME_TO_UNWIND) ? process.exitValue() : 0;
    }

    /// Ends the ranks that still run, and the processes that those started.
    @Override
    public void close() {
        workers.forEach(this::terminate);
        long deadlineNanos = System.nanoTime() + TIME_FOR_HOOKS.toNanos();
        try {
            for (Process process : ending) process.waitFor(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        for (Process process : ending) {
            if (process.isAlive()) descendants.addAll(process.descendants().toList());
            process.destroyForcibly();
        }
        descendants.forEach(ProcessHandle::destroyForcibly);
        ending.forEach(process -> process.onExit().join());
    }

    private void terminate(Worker worker) {
        Process process = condemn(worker);
        if (process != null) process.destroy();
    }

    private @Nullable Process condemn(Worker worker) {
        Process process = worker.process();
        if (process == null || !worker.doom(owner)) return null;
        if (process.isAlive()) descendants.addAll(process.descendants().toList());
        ending.add(process);
        return process;
    }
}
