package io.hocket.spawnd;

import io.hocket.core.Background;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs one job, decides how it has ended, and leaves nothing of it behind.
final class Supervisor implements Ranks.Events {
    /// Output waits for its JVM to come up, so that a JVM option that all ranks refuse is refused once. The wait is
    /// limited because a JVM can fill its pipe, or wait for a debugger, before that.
    private static final Duration HOLD_START_UP_OUTPUT = Duration.ofSeconds(2);

    private static final Duration FAULT_TICK = Duration.ofMillis(20);
    private static final Duration WAIT_FOR_GROUP_SIGNAL = Duration.ofMillis(250);
    /// The other ranks' calls throw before their processes are ended, so that their handlers run.
    private static final Duration TIME_TO_NOTICE = Duration.ofMillis(250);

    private static final Duration DRAIN_AFTER_CANCEL = Duration.ofSeconds(1);
    private static final ExecutorService SPEAKERS = Background.pool("hocket-verdict");

    final long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);

    private final JobSpec job;

    private final Consumer<byte[]> toParents;
    private final JobState state;
    private final Exchange exchange;
    private volatile @Nullable Ranks ranks;

    /// A reason to end the job that lies outside its ranks.
    private @Nullable Outcome stop;

    private volatile boolean cancelled;
    private volatile boolean parentsAnswered;

    Supervisor(JobSpec job, Consumer<byte[]> toParents) {
        this.job = job;

        this.toParents = toParents;
        this.exchange = new Exchange(job.size());
        this.state = new JobState(job.size(), rank -> ranks().isGone(rank), System::nanoTime);
    }

    boolean isSpawned() {
        return job.parents() != null;
    }

    /// Runs the job to its end. Call it once. The message is shown on `terminal`, unless a spawn is still waiting to
    /// throw it.
    Outcome run(Ranks processes, Terminal terminal) throws InterruptedException {
        ranks = processes;
        Outcome outcome = Outcome.CANCELLED;
        Fault fault = null;
        try {
            processes.start(this);
            fault = awaitEnd();
            outcome = fault != null ? endThrough(fault) : Objects.requireNonNullElse(stopReason(), Outcome.SUCCESS);
        } finally {
            if (fault == null && outcome.status() != 0) processes.kill(Fault.NOBODY);
        }
        boolean shown = job.parents() == null || parentsAnswered;
        String message = outcome.message();
        finishOutput(terminal, shown && !cancelled ? message : "");
        Outcome late = stopReason();
        if (outcome.status() == 0 && late != null) { // The last of the output could not be written.
            if (!late.message().isEmpty()) terminal.say(late.message());
            return new Outcome(late.status(), "");
        }
        return new Outcome(outcome.status(), shown ? "" : message);
    }

    /// Makes [#run] end the job. May be called by any thread.
    @Override
    public synchronized void stop(Outcome reason) {
        if (reason.equals(Outcome.CANCELLED)) cancelled = true;
        if (stop == null) stop = reason;
        notifyAll();
    }

    private synchronized @Nullable Outcome stopReason() {
        return stop;
    }

    @Override
    public synchronized boolean isFailing() {
        return stop != null || state.hasFault();
    }

    private Ranks ranks() {
        return Objects.requireNonNull(ranks);
    }

    /// Returns the fault that ends the job, or null if it has succeeded or been stopped.
    private @Nullable Fault awaitEnd() throws InterruptedException {
        if (!awaitEnd(HOLD_START_UP_OUTPUT)) {
            ranks().showOutput();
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

    @Override
    public void reported(int rank, Note note) {
        if (note.kind() == Note.Kind.EXCHANGE) {
            exchange.add(rank, note.body()).ifPresent(this::answer);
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

    private void answer(Note parts) {
        if (parts.body().length <= Note.MAX_BODY_BYTES) ranks().answer(parts);
        else
            stop(Outcome.failure("the ranks exchange %d bytes as they start, but the limit is %d"
                    .formatted(parts.body().length, Note.MAX_BODY_BYTES)));
    }

    @Override
    public synchronized void ended(int rank, int status) {
        state.ended(rank, status);
        if (state.hasFault() || state.allEnded()) notifyAll();
    }

    private Outcome endThrough(Fault fault) throws InterruptedException {
        synchronized (this) {
            Monitors.awaitAtMost(this, TIME_TO_NOTICE, () -> stop != null || state.allKnowTheEnd());
        }
        Ranks.Culprit culprit = ranks().kill(fault.rank());
        String who = (isSpawned() ? "spawned rank " : "rank ") + fault.rank() + " (" + culprit.process() + ") ";
        Outcome outcome = new Outcome(culprit.status() != 0 ? culprit.status() : fault.status(), who + fault.what());
        // The peer may have been lost with its host, which takes longer to be sure of.
        if (fault.evidence() == Fault.Evidence.LOST_A_PEER) return Objects.requireNonNullElse(stopReason(), outcome);
        if (!fault.mayBeGroupSignal() || isSpawned()) return outcome;
        synchronized (this) {
            // Ctrl-C reaches new JVMs and the launcher together, and is no rank's fault.
            Monitors.awaitAtMost(this, WAIT_FOR_GROUP_SIGNAL, () -> stop != null);
            return stop != null ? stop : outcome;
        }
    }

    /// Waits for the last of the output, and puts `message` after it. A reader that has stalled does not hold up a job
    /// that was cancelled.
    private void finishOutput(Terminal terminal, String message) throws InterruptedException {
        CompletableFuture<?> drained = ranks().finish();
        if (drained.isDone() && message.isEmpty()) return;
        CountDownLatch written = new CountDownLatch(1);
        SPEAKERS.execute(() -> {
            try {
                drained.join();
                if (!message.isEmpty()) terminal.say(message);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                written.countDown();
            }
        });
        while (!written.await(DRAIN_AFTER_CANCEL.toNanos(), TimeUnit.NANOSECONDS)) {
            if (cancelled) return;
        }
    }
}
