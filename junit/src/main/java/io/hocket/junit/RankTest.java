package io.hocket.junit;

import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.Job;
import io.hocket.runtime.InnerJob;
import io.hocket.spawnd.client.Fields;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.TestAbortedException;

/// A rank's side of one test. The main thread runs it, while another brings the host's messages.
final class RankTest implements Faults {
    final Map<String, String> folders = new ConcurrentHashMap<>();
    volatile int argumentsInHost;

    private final RankMain rank;
    private final Semaphore go = new Semaphore(0);
    private final Semaphore harmed = new Semaphore(0);
    private final Object harming = new Object();
    private @Nullable InnerJob job;
    private @Nullable Failure failure;
    private @Nullable Thread interruptible;
    private volatile boolean mayBegin;
    private volatile boolean interrupted;

    RankTest(RankMain rank) {
        this.rank = rank;
    }

    void run(Job outer, Executable methods) {
        try {
            job = new InnerJob(outer);
            methods.execute();
            leave();
        } catch (Throwable thrown) {
            Failure first = failure;
            if (first == null) fail(thrown);
            else
                rank.report(new Failure(
                        thrown, first.nanos(), first.consequence(), first.late())); // Now with what was added to it.
        }
    }

    Comm world() {
        return Objects.requireNonNull(job).world();
    }

    void step() {
        rank.send(new Message(Message.Kind.STEP));
    }

    void awaitGo() {
        go.acquireUninterruptibly();
        if (mayBegin) return;
        interrupted = true;
        throw new TestAbortedException("the test has ended on another rank");
    }

    void runInterruptibly(Executable method) throws Throwable {
        synchronized (this) {
            interruptible = Thread.currentThread();
            if (interrupted) Thread.currentThread().interrupt();
        }
        try {
            method.execute();
        } finally {
            synchronized (this) {
                interruptible = null;
                Thread.interrupted();
            }
        }
        step();
    }

    void runAfterMethod(Executable method) throws Throwable {
        try {
            method.execute();
            step();
        } catch (HocketException e) {
            if (failure == null) throw e; // Else the world is closed, which must not turn an assumption into a failure.
        }
    }

    /// Tells the host of the first failure, and releases the ranks that wait for this one.
    void fail(Throwable thrown) {
        if (failure != null) return;
        failure = Failure.of(thrown, interrupted);
        rank.report(failure);
        leave();
    }

    void leave() {
        rank.send(new Message(Message.Kind.LEAVING));
        if (job != null) job.leave(failure == null ? null : failure.thrown());
    }

    /// Takes a message of the host's about this test.
    void hear(Message message) {
        switch (message.kind()) {
            case GO -> {
                Fields.Reader in = message.fields();
                argumentsInHost = in.getInt();
                folders.putAll(Message.pairs(in.getTexts()));
                mayBegin = true;
                go.release();
            }
            case RELEASE -> go.release();
            case INTERRUPT -> interrupt();
            case HARMED -> harmed.release();
            default -> throw new IllegalStateException("the host sent " + message.kind());
        }
    }

    @SuppressWarnings("Interruption") // That is the order.
    private synchronized void interrupt() {
        interrupted = true;
        if (interruptible != null) interruptible.interrupt();
    }

    @Override
    public void kill(int victim) {
        ask(Harm.KILL, victim);
    }

    @Override
    public void freeze(int victim) {
        ask(Harm.FREEZE, victim);
    }

    @Override
    public void thaw(int victim) {
        ask(Harm.THAW, victim);
    }

    private void ask(Harm harm, int victim) {
        int size = world().size();
        if (victim < 0 || victim >= size)
            throw new IllegalArgumentException("there is no rank " + victim + " among " + size);
        if (!equals(rank.test())) throw new IllegalStateException("these Faults belong to a test that is over");
        synchronized (harming) {
            rank.send(new Message(
                    Message.Kind.HARM, new Fields.Writer().putText(harm.name()).putInt(victim)));
            harmed.acquireUninterruptibly();
        }
    }
}
