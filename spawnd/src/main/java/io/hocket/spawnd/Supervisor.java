package io.hocket.spawnd;

import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Program;
import io.hocket.spawnd.client.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/// Runs one job on new JVMs, and leaves nothing of it behind.
public final class Supervisor {
    private static final Duration IDLE_TICK = Duration.ofSeconds(1);
    private static final Duration FAULT_TICK = Duration.ofMillis(20);
    /// Output waits for its JVM to come up, so that a JVM option that all ranks refuse is refused once. The wait is
    /// limited because a JVM can fill its pipe, or wait for a debugger, before that.
    private static final Duration HOLD_START_UP_OUTPUT = Duration.ofSeconds(2);

    private static final Duration WAIT_FOR_GROUP_SIGNAL = Duration.ofMillis(250);
    private static final Duration DRAIN_AFTER_CANCEL = Duration.ofSeconds(1);
    private static final Outcome SUCCESS = new Outcome(0, "");
    private static final Outcome CANCELLED = new Outcome(143, "");
    private static final Outcome BROKEN_PIPE = new Outcome(141, "");

    private record Outcome(int status, String message) {}

    private record Exit(int rank, int status) {}

    private final JobSpec job;
    private final long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    private final RankProcesses ranks;
    private final JobOutput output;
    private final JobState state;
    private final Queue<Exit> exits = new ConcurrentLinkedQueue<>();
    /// Completed, by any thread, to end the job for a reason that lies outside its ranks.
    private final CompletableFuture<Outcome> stop = new CompletableFuture<>();

    private volatile boolean cancelled;

    public Supervisor(JobSpec job, Terminal terminal) {
        this.job = job;
        ranks = new RankProcesses(terminal);
        output = new JobOutput(terminal, this::outputFailed);
        state = new JobState(job.size(), ranks::isGone, System::nanoTime);
    }

    /// Runs the job to its end, says why if it failed, and returns its exit status. Call it once.
    public int run() throws IOException, InterruptedException {
        Outcome outcome;
        try (JobFolder folder = JobFolder.create(id);
                ReportServer reports = new ReportServer(folder.socket());
                BackgroundDriver driver = new BackgroundDriver(folder.control(), this::driverFailed);
                ranks) {
            var _ = stop.thenRun(reports::wake);
            startRanks(folder, reports);
            folder.sweepStaleSiblings();
            outcome = supervise(reports);
            ranks.close();
            takeNews(reports); // A rank may have come up, and written, while the job was being ended.
        }
        long giveUpNanos = System.nanoTime() + DRAIN_AFTER_CANCEL.toNanos();
        output.finish(cancelled ? "" : outcome.message(), () -> cancelled && System.nanoTime() - giveUpNanos > 0);
        if (outcome.status() != 0 || !stop.isDone()) return outcome.status();
        Outcome late = stop.join(); // The last of the output could not be written.
        output.finish(late.message(), () -> true);
        return late.status();
    }

    /// Makes [#run] end the job, without a message. May be called by any thread.
    public void cancel() {
        cancelled = true;
        stop.complete(CANCELLED);
    }

    private void startRanks(JobFolder folder, ReportServer reports) throws IOException {
        RankCommand command = new RankCommand(job);
        for (Program program : job.programs()) {
            for (int i = 0; i < program.ranks() && !stop.isDone() && !state.hasFault(); i++) {
                int rank = ranks.count();
                Process process = ranks.startNext(
                        command.of(program, new Assignment(folder.socket(), folder.control(), id, rank, job.size())));
                output.add(process);
                var _ = process.onExit().thenRun(() -> {
                    exits.add(new Exit(rank, process.exitValue()));
                    reports.wake();
                });
                takeNews(reports);
            }
        }
    }

    private Outcome supervise(ReportServer reports) throws IOException, InterruptedException {
        long showAllNanos = System.nanoTime() + HOLD_START_UP_OUTPUT.toNanos();
        while (!stop.isDone()) {
            takeNews(reports);
            Optional<Fault> cause = state.rootCause();
            if (cause.isPresent()) return endThrough(cause.get());
            if (state.allEnded()) return SUCCESS;
            if (System.nanoTime() - showAllNanos > 0)
                IntStream.range(0, ranks.count()).forEach(output::show);
            reports.await(state.hasFault() ? FAULT_TICK : IDLE_TICK);
        }
        return stop.join();
    }

    /// Exits are collected before reports and recorded after them, so that no report is overtaken by its rank's exit.
    private void takeNews(ReportServer reports) throws IOException {
        List<Exit> ended = new ArrayList<>();
        for (Exit exit = exits.poll(); exit != null; exit = exits.poll()) ended.add(exit);
        for (Report report : reports.take()) {
            output.show(report.rank());
            state.reported(report);
        }
        for (Exit exit : ended) {
            if (exit.status() == 0) output.show(exit.rank());
            state.ended(exit.rank(), exit.status());
        }
    }

    private Outcome endThrough(Fault fault) throws InterruptedException {
        output.show(fault.rank());
        int ownStatus = ranks.stopAround(fault.rank()).orElse(0);
        Outcome outcome = new Outcome(
                ownStatus != 0 ? ownStatus : fault.status(),
                "rank %d (pid %d) %s".formatted(fault.rank(), ranks.pid(fault.rank()), fault.what()));
        if (!fault.mayBeGroupSignal()) return outcome;
        // Ctrl-C reaches the ranks and this process together, and is no rank's fault.
        return stop.completeOnTimeout(outcome, WAIT_FOR_GROUP_SIGNAL.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private void outputFailed(IOException failure) {
        boolean readerLeft = String.valueOf(failure.getMessage()).contains("Broken pipe");
        stop.complete(
                readerLeft
                        ? BROKEN_PIPE
                        : new Outcome(Fault.FAILED, "cannot write the job's output: " + failure.getMessage()));
    }

    private void driverFailed(Throwable failure) {
        stop.complete(new Outcome(Fault.FAILED, "cannot start the control driver: " + failure));
    }
}
