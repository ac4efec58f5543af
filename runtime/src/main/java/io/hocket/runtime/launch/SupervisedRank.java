package io.hocket.runtime.launch;

import io.hocket.HocketException;
import io.hocket.ProcessName;
import io.hocket.RankFailedException;
import io.hocket.control.ControlClient;
import io.hocket.control.Seat;
import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Parents;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/// The membership of a rank that Hocket's daemon started. The daemon shows failures, so the rank does not.
public final class SupervisedRank implements Membership {
    /// Causes can form a cycle.
    private static final int MAX_CAUSES = 100;

    private static final int MAX_TRACE_CHARS = 32 * 1024;
    private static final int NOBODY = -1;

    private final Assignment assignment;
    private final Connection daemon;
    private final Path socket;
    private final ControlClient control;
    private final AtomicBoolean joined = new AtomicBoolean();
    private volatile boolean left;
    private volatile boolean failed;

    public SupervisedRank(Assignment assignment, Connection daemon, Path socket, ControlClient control) {
        this.assignment = assignment;
        this.daemon = daemon;
        this.socket = socket;
        this.control = control;
    }

    void join() {
        if (joined.getAndSet(true)) {
            throw new HocketException(
                    "rank " + assignment.rank() + " has already joined its job, and a launched process"
                            + " joins only once. Do all the work inside one Hocket.run or Hocket.join.");
        }
        daemon.trySend(Note.of(Note.Kind.JOINED, 0));
    }

    @Override
    public ProcessName name() {
        return new ProcessName(assignment.job(), assignment.rank());
    }

    @Override
    public int size() {
        return assignment.size();
    }

    @Override
    public List<byte[]> exchange(byte[] mine) throws IOException {
        daemon.send(new Note(Note.Kind.EXCHANGE, 0, mine));
        return daemon.receive().fields().getParts();
    }

    @Override
    public Optional<Seat> seat() {
        return assignment.workers().isEmpty() ? Optional.empty() : Optional.of(new Seat(control, assignment.workers()));
    }

    @Override
    public boolean hasLauncherOfHosts() {
        return assignment.inCluster();
    }

    @Override
    public Optional<byte[]> parentCards() {
        return Optional.ofNullable(assignment.parents()).map(Parents::cards);
    }

    @Override
    public void answerParents(byte[] cards) {
        daemon.trySend(new Note(Note.Kind.CARDS, 0, cards));
    }

    @Override
    public Environment environment() {
        return assignment.program().environment();
    }

    @Override
    public DaemonClient connectToDaemon() throws IOException {
        return DaemonClient.connect(socket).orElseThrow(() -> new IOException("the daemon is ending"));
    }

    @Override
    public void fail(Throwable cause) {
        failed = true;
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        if (daemon.trySend(Note.ofText(Note.Kind.THREW, lostPeer(cause), shorten(trace.toString())))) {
            silenceUncaughtException();
        }
    }

    @Override
    public void leave() {
        left = true;
        daemon.trySend(Note.of(Note.Kind.LEFT, 0));
    }

    public void reportExpendable() {
        daemon.trySend(Note.of(Note.Kind.EXPENDABLE, 0));
    }

    public void reportUnrunnable(String reason) {
        daemon.trySend(Note.ofText(Note.Kind.UNRUNNABLE, NOBODY, reason));
    }

    /// Returns whether the rank neither failed nor is still in its job.
    public boolean endedWell() {
        return !failed && (left || !joined.get());
    }

    /// Keeps both ends, because a stack trace ends with its root cause.
    private static String shorten(String trace) {
        if (trace.length() <= MAX_TRACE_CHARS) return trace;
        return trace.substring(0, MAX_TRACE_CHARS / 2) + "\n\t[the middle is left out]\n"
                + trace.substring(trace.length() - MAX_TRACE_CHARS / 2);
    }

    /// The caller throws the failure on, and the JVM would print it a second time. A handler of the user's still runs.
    private static void silenceUncaughtException() {
        Thread thread = Thread.currentThread();
        if (thread.getUncaughtExceptionHandler() instanceof ThreadGroup
                && Thread.getDefaultUncaughtExceptionHandler() == null) {
            thread.setUncaughtExceptionHandler((_, _) -> {});
        }
    }

    private int lostPeer(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof RankFailedException lost && lost.process().job() == assignment.job())
                return lost.rank();
            cause = cause.getCause();
        }
        return NOBODY;
    }
}
