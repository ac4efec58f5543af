package io.hocket.spawnd;

import io.hocket.core.Background;
import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.client.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs one job on workers, decides how it has ended, and leaves nothing of it behind.
final class Supervisor {
    /// Output waits for its JVM to come up, so that a JVM option that all ranks refuse is refused once. The wait is
    /// limited because a JVM can fill its pipe, or wait for a debugger, before that.
    private static final Duration HOLD_START_UP_OUTPUT = Duration.ofSeconds(2);

    private static final Duration FAULT_TICK = Duration.ofMillis(20);
    private static final Duration WAIT_FOR_GROUP_SIGNAL = Duration.ofMillis(250);
    private static final Duration DRAIN_AFTER_CANCEL = Duration.ofSeconds(1);
    private static final ExecutorService DRAINERS = Background.pool("hocket-drain");

    final long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);

    private final JobSpec job;
    private final Pool pool;
    private final Consumer<byte[]> toParents;
    private final JobState state;
    private final Exchange exchange;
    private final BitSet exited = new BitSet();
    private volatile List<Worker> workers = List.of();

    /// A reason to end the job that lies outside its ranks.
    private @Nullable Outcome stop;

    private volatile boolean cancelled;
    private volatile boolean parentsAnswered;

    Supervisor(JobSpec job, Pool pool, Consumer<byte[]> toParents) {
        this.job = job;
        this.pool = pool;
        this.toParents = toParents;
        this.exchange = new Exchange(job.size());
        this.state = new JobState(job.size(), this::isGone, System::nanoTime);
    }

    /// Runs the job to its end, on a worker for each rank. Call it once. The message is shown on `terminal`, unless a
    /// spawn is still waiting to throw it.
    Outcome run(List<Worker> acquired, Terminal terminal, boolean warmUp) throws InterruptedException {
        workers = acquired;
        Outcome outcome = Outcome.CANCELLED;
        RankProcesses ranks = new RankProcesses(this, acquired);
        try {
            assignRanks(terminal, warmUp);
            Fault fault = awaitEnd();
            outcome = fault != null
                    ? endThrough(fault, ranks)
                    : Objects.requireNonNullElse(stopReason(), Outcome.SUCCESS);
        } finally {
            if (outcome.status() != 0) {
                ranks.close();
                acquired.forEach(pool::distrust);
            }
        }
        boolean shown = job.parents() == null || parentsAnswered;
        String message = outcome.message();
        finishOutput(outcome.status() != 0, terminal, shown && !cancelled ? message : "");
        Outcome late = stopReason();
        if (outcome.status() == 0 && late != null) { // The last of the output could not be written.
            if (!late.message().isEmpty()) terminal.say(late.message());
            return new Outcome(late.status(), "");
        }
        return new Outcome(outcome.status(), shown ? "" : message);
    }

    /// Makes [#run] end the job. May be called by any thread.
    synchronized void stop(Outcome reason) {
        if (reason.equals(Outcome.CANCELLED)) cancelled = true;
        if (stop == null) stop = reason;
        notifyAll();
    }

    private synchronized @Nullable Outcome stopReason() {
        return stop;
    }

    private synchronized boolean isFailing() {
        return stop != null || state.hasFault();
    }

    private void assignRanks(Terminal terminal, boolean warmUp) {
        List<Integer> ids = new ArrayList<>();
        for (Worker worker : workers) ids.add(worker.id);
        int rank = 0;
        for (Program program : job.programs()) {
            for (int i = 0; i < program.ranks(); i++, rank++) {
                Worker worker = workers.get(rank);
                Assignment.Use use = warmUp ? Assignment.Use.WARM_UP : worker.kind.use();
                Input input = rank == 0 ? job.input() : Input.EMPTY;
                Assignment work =
                        new Assignment(id, rank, ids, program, input, terminal.isMerged(), job.parents(), use);
                if (isFailing()) pool.giveBack(worker);
                else assign(worker, new Worker.Tenant(this, terminal, work));
            }
        }
    }

    private void assign(Worker worker, Worker.Tenant tenant) {
        try {
            if (!worker.assign(tenant))
                ended(
                        tenant.work().rank(),
                        Objects.requireNonNull(worker.process()).exitValue() | 1,
                        true);
            else if (worker.process() == null) pool.start(worker, tenant.work());
        } catch (IOException e) {
            stop(Outcome.failure("cannot start a JVM for rank " + tenant.work().rank() + ": " + e.getMessage()));
        }
    }

    /// Returns the fault that ends the job, or null if it has succeeded or been stopped.
    private @Nullable Fault awaitEnd() throws InterruptedException {
        if (!awaitEnd(HOLD_START_UP_OUTPUT)) {
            for (Worker worker : workers) worker.show(this);
            awaitEnd(ChronoUnit.CENTURIES.getDuration());
        }
        synchronized (this) {
            return stop != null ? null : state.rootCause().orElse(null);
        }
    }

    private synchronized boolean awaitEnd(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (stop == null && (state.hasFault() ? state.rootCause().isEmpty() : !state.allEnded())) {
            long leftNanos = deadline - System.nanoTime();
            if (leftNanos <= 0) return false;
            TimeUnit.NANOSECONDS.timedWait(this, state.hasFault() ? FAULT_TICK.toNanos() : leftNanos);
        }
        return true;
    }

    /// Takes a note from a rank's worker.
    void reported(int rank, Note note) {
        if (note.kind() == Note.Kind.EXCHANGE) {
            exchange.add(rank, note.body()).ifPresent(all -> workers.forEach(worker -> worker.tell(this, all)));
            return;
        }
        if (note.kind() == Note.Kind.CARDS) {
            parentsAnswered = true;
            toParents.accept(note.body());
            return;
        }
        synchronized (this) {
            state.reported(rank, note);
            if (state.hasFault()) notifyAll();
        }
    }

    /// Takes the end of a rank, which comes after all its notes.
    ///
    /// @param processEnded whether its worker has ended too
    void ended(int rank, int status, boolean processEnded) {
        if (status == 0) workers.get(rank).show(this);
        synchronized (this) {
            if (processEnded) exited.set(rank);
            state.ended(rank, status);
            if (state.hasFault() || state.allEnded()) notifyAll();
        }
    }

    /// A dying process loses this link with its memory, well before its parent learns the status.
    private boolean isGone(int rank) {
        long pid = workers.get(rank).pid();
        return pid != 0 && Files.notExists(Path.of("/proc/" + pid + "/exe"));
    }

    private Outcome endThrough(Fault fault, RankProcesses ranks) throws InterruptedException {
        Worker culprit = workers.get(fault.rank());
        culprit.show(this);
        int ownStatus = ranks.stopAround(culprit);
        String who =
                (job.parents() != null ? "spawned rank " : "rank ") + fault.rank() + " (pid " + culprit.pid() + ") ";
        Outcome outcome = new Outcome(ownStatus != 0 ? ownStatus : fault.status(), who + fault.what());
        if (!fault.mayBeGroupSignal() || job.parents() != null) return outcome;
        synchronized (this) {
            // Ctrl-C reaches new JVMs and the launcher together, and is no rank's fault.
            Monitors.awaitAtMost(this, WAIT_FOR_GROUP_SIGNAL, () -> stop != null);
            return stop != null ? stop : outcome;
        }
    }

    /// Copies what ended workers have left in their pipes, and puts `message` last. A reader that has stalled does not
    /// hold up a job that was cancelled.
    private void finishOutput(boolean failed, Terminal terminal, String message) throws InterruptedException {
        List<Worker> ended = new ArrayList<>();
        for (int rank = 0; rank < workers.size(); rank++) {
            if (hasExited(rank) || (failed && workers.get(rank).doom(this))) ended.add(workers.get(rank));
        }
        if (ended.isEmpty() && message.isEmpty()) return;
        CountDownLatch drained = new CountDownLatch(1);
        DRAINERS.execute(() -> {
            try {
                for (Worker worker : ended) worker.drainOutput(Terminal.discarding());
                if (!message.isEmpty()) terminal.say(message);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                drained.countDown();
            }
        });
        while (!drained.await(DRAIN_AFTER_CANCEL.toNanos(), TimeUnit.NANOSECONDS)) {
            if (cancelled) return;
        }
    }

    private synchronized boolean hasExited(int rank) {
        return exited.get(rank);
    }
}
