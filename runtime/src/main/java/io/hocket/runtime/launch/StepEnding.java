package io.hocket.runtime.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hocket.core.Background;
import io.hocket.runtime.rendezvous.Fault;
import io.hocket.runtime.rendezvous.Identity;
import io.hocket.runtime.rendezvous.Tree;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// Decides how a rank of another launcher's step ends, since `srun` does nothing when a task fails.
///
/// Faults go up the [Tree]. Rank 0 shows the first and tells all ranks to stop, and each exits with status 1 after its
/// children. Where that cannot work, because the tree is broken or a rank is stuck, the launcher is asked to kill the
/// step. A rank that gets no word from rank 0 does both itself, when its turn comes, unless it has been killed by then.
///
/// A rank that exits in good order waits for its children too, so that the tree stays whole for those that still run.
final class StepEnding implements Tree.Events {
    private static final int FAILED = 1;
    /// For a better cause to arrive, a failed rank's `catch` blocks to run, or the user's hook to close the job.
    private static final Duration MOMENT = Duration.ofSeconds(1);

    private static final Duration WAIT_FOR_VERDICT = Duration.ofSeconds(5);
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(4);
    /// At a time limit the launcher signals all ranks, and has its own allowance for their shutdown hooks.
    private static final Duration TIME_TO_EXIT_ON_SIGNAL = Duration.ofSeconds(60);

    private final Step step;
    private final @Nullable SlurmStep slurm;
    private Identity self;
    private @Nullable Tree tree;
    private @Nullable Fault cause;
    private Duration patience = Duration.ZERO;
    private int blamedRank = Fault.NOBODY;
    private int childrenEnded;
    private int childrenDone;
    private boolean left;
    private boolean stopping;
    private boolean exiting;
    private boolean finished;
    private boolean signalled;
    /// Whether the process's exit status is known not to be 0.
    private boolean exitsInFailure;

    StepEnding(Step step, @Nullable SlurmStep slurm, Identity self) {
        this.step = step;
        this.slurm = slurm;
        this.self = self;
    }

    synchronized void watch(Tree connections, Identity identity) {
        tree = connections;
        self = identity;
    }

    synchronized void leave() {
        left = true;
        notifyAll();
    }

    synchronized void mainThrew() {
        exitsInFailure = true;
    }

    @Override
    public synchronized void report(Fault fault) {
        if (stopping || finished) return;
        boolean first = cause == null;
        if (cause != null && (cause.kind() != Fault.Kind.LOST_A_PEER || fault.kind() == Fault.Kind.LOST_A_PEER)) return;
        cause = fault;
        boolean sent = tree != null && tree.report(fault);
        boolean rootKnows = sent || (fault.kind() == Fault.Kind.DIED && fault.rank() != 0);
        if (self.rank() != 0) patience = turn().plus(rootKnows ? WAIT_FOR_VERDICT : Duration.ZERO);
        notifyAll();
        if (first) Background.start("hocket-verdict", this::awaitVerdict);
    }

    @Override
    public synchronized void stop(int blamed) {
        if (stopping || finished) return;
        stopping = true;
        blamedRank = blamed;
        if (tree != null) tree.stopChildren(blamed);
        notifyAll();
        Background.start("hocket-stop", this::exitInTime);
    }

    @Override
    public synchronized void childEnded(boolean done) {
        childrenEnded++;
        if (done) childrenDone++;
        notifyAll();
    }

    /// The shutdown hook.
    void onExit() {
        String signal = signalUnderWay();
        synchronized (this) {
            exiting = true;
            signalled = !signal.isEmpty();
            exitsInFailure |= signalled;
            notifyAll();
            if (!await(MOMENT, () -> left || cause != null || stopping)) {
                String how = signalled
                        ? " was ended by " + signal
                        : " exited without leaving the job. Return from Hocket.run, or close the Job, first.";
                report(new Fault(self.rank(), Fault.Kind.FAILED, self + how));
            }
            int children = tree == null ? 0 : tree.childrenOf(self.rank());
            await(ChronoUnit.CENTURIES.getDuration(), () -> childrenEnded == children && (cause == null || stopping));
            if (stopping) {
                // The rank at fault keeps the status that it chose, as long as another rank's shows the failure.
                boolean anotherFails = self.rank() != 0 || childrenDone < children;
                if (exitsInFailure || (blamedRank == self.rank() && anotherFails)) return;
                await(MOMENT, () -> false); // For the user's hooks.
                Runtime.getRuntime().halt(FAILED);
            }
            finished = true;
            if (tree != null) tree.sayDone();
        }
        attempt(step::finish);
    }

    private void awaitVerdict() {
        synchronized (this) {
            await(MOMENT, () -> stopping || requireNonNull(cause).kind() != Fault.Kind.LOST_A_PEER);
            if (await(patience, () -> stopping)) return;
            Fault fault = requireNonNull(cause);
            // Not System.err, which the program may have replaced or locked.
            attempt(() -> new FileOutputStream(FileDescriptor.err)
                    .write(("hocket: " + fault.text().strip() + "\n").getBytes(UTF_8)));
            if (self.rank() == 0
                    && tree != null
                    && tree.isWhole()
                    && (fault.kind() != Fault.Kind.DIED || tree.childrenOf(fault.rank()) == 0)) {
                stop(fault.rank());
                return;
            }
        }
        killStep();
    }

    private void exitInTime() {
        synchronized (this) {
            if (blamedRank == self.rank()) await(MOMENT, () -> exiting);
            if (!exiting) {
                exitsInFailure = true;
                Background.start("hocket-exit", () -> System.exit(FAILED));
            }
            // Rank 0 goes first, so that the launcher is asked once.
            await(self.rank() == 0 ? TIME_TO_EXIT : TIME_TO_EXIT.plus(WAIT_FOR_VERDICT), () -> false);
            if (signalled) await(TIME_TO_EXIT_ON_SIGNAL, () -> false);
        }
        killStep();
    }

    /// Tries every means, since each may be missing or stuck. Failing all, the neighbours notice this rank's end.
    private void killStep() {
        Thread asking = Background.start("hocket-abort", () -> {
            if (tree == null || !tree.isWhole()) attempt(step::withdraw);
            if (slurm != null) attempt(slurm::cancel);
            attempt(step::abort);
        });
        attempt(() -> asking.join(WAIT_FOR_VERDICT));
        Runtime.getRuntime().halt(FAILED);
    }

    /// Two seconds for each doubling of the rank: low ranks are well apart, and the highest waits half a minute.
    private Duration turn() {
        return Duration.ofMillis((long) (2000 * Math.log(self.rank() + 1) / Math.log(2)) - 1500);
    }

    /// Waits on this object's monitor, and returns whether the condition came true.
    private boolean await(Duration limit, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            long nanos = deadline - System.nanoTime();
            if (nanos <= 0) return false;
            try {
                TimeUnit.NANOSECONDS.timedWait(this, nanos);
            } catch (InterruptedException notOursToObey) {
                // These threads are Hocket's own, and must see the rank to its end.
            }
        }
        return true;
    }

    /// The JVM shuts down on a thread that it names after the signal.
    private static String signalUnderWay() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().matches("SIG[A-Z]+ handler"))
                return thread.getName().replace(" handler", "");
        }
        return "";
    }

    private interface Action {
        void run() throws IOException, InterruptedException;
    }

    private static void attempt(Action action) {
        try {
            action.run();
        } catch (IOException | InterruptedException endingAnyway) {
            // Nothing is left that could use the news.
        }
    }
}
