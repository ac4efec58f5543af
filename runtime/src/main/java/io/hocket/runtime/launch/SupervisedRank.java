package io.hocket.runtime.launch;

import io.hocket.HocketException;
import io.hocket.ProcessName;
import io.hocket.RankFailedException;
import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.Report;
import io.hocket.spawnd.client.Report.Kind;
import io.hocket.spawnd.client.SupervisorLink;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/// The membership of a rank that Hocket's supervisor started. The supervisor shows failures, so the rank does not.
final class SupervisedRank implements Membership {
    /// Causes can form a cycle.
    private static final int MAX_CAUSES = 100;

    private final Assignment assignment;
    private final SupervisorLink link;
    private final AtomicBoolean joined = new AtomicBoolean();

    SupervisedRank(Assignment assignment, SupervisorLink link) {
        this.assignment = assignment;
        this.link = link;
        report(Kind.STARTED);
    }

    void join() {
        if (joined.getAndSet(true)) {
            throw new HocketException(
                    "rank " + assignment.rank() + " has already joined its job, and a launched process"
                            + " joins only once. Do all the work inside one Hocket.run or Hocket.join.");
        }
        report(Kind.JOINED);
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
    public Optional<Path> controlFolder() {
        return Optional.of(assignment.controlFolder());
    }

    @Override
    public void fail(Throwable cause) {
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        if (link.send(new Report(Kind.THREW, assignment.rank(), lostPeer(cause), trace.toString()))) {
            silenceUncaughtException();
        }
    }

    @Override
    public void leave() {
        report(Kind.LEFT);
    }

    void reportUnrunnable(String reason) {
        link.send(new Report(Kind.UNRUNNABLE, assignment.rank(), Report.NOBODY, reason));
    }

    private void report(Kind kind) {
        link.send(Report.of(kind, assignment.rank()));
    }

    /// The caller throws the failure on, and the JVM would print it a second time. A handler of the user's still runs.
    private static void silenceUncaughtException() {
        Thread thread = Thread.currentThread();
        if (thread.getUncaughtExceptionHandler() instanceof ThreadGroup
                && Thread.getDefaultUncaughtExceptionHandler() == null) {
            thread.setUncaughtExceptionHandler((_, _) -> {});
        }
    }

    private static int lostPeer(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof RankFailedException lost) return lost.rank();
            cause = cause.getCause();
        }
        return Report.NOBODY;
    }
}
