package io.hocket.runtime.launch;

import io.hocket.HocketException;
import io.hocket.RankFailedException;
import java.io.PrintWriter;
import java.io.StringWriter;

/// What a rank does with an exception whose job's supervisor shows it.
final class Failures {
    static final int NOBODY = -1;

    /// Causes can form a cycle.
    private static final int MAX_CAUSES = 100;

    private static final int MAX_TRACE_CHARS = 32 * 1024;

    private Failures() {}

    static HocketException joinedTwice(int rank) {
        return new HocketException("rank " + rank + " has already joined its job, and a launched process"
                + " joins only once. Do all the work inside one Hocket.run or Hocket.join.");
    }

    /// Keeps both ends of a long stack trace, because it ends with its root cause.
    static String traceOf(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        String trace = text + Shortages.adviceOn(text.toString());
        if (trace.length() <= MAX_TRACE_CHARS) return trace;
        return trace.substring(0, MAX_TRACE_CHARS / 2) + "\n\t[the middle is left out]\n"
                + trace.substring(trace.length() - MAX_TRACE_CHARS / 2);
    }

    /// The caller throws the failure on, and the JVM would print it a second time.
    static void silenceUncaughtException() {
        handleUncaughtException((_, _) -> {});
    }

    /// Replaces the JVM's handler for this thread, but not one of the user's.
    static void handleUncaughtException(Thread.UncaughtExceptionHandler handler) {
        Thread thread = Thread.currentThread();
        if (thread.getUncaughtExceptionHandler() instanceof ThreadGroup
                && Thread.getDefaultUncaughtExceptionHandler() == null) {
            thread.setUncaughtExceptionHandler(handler);
        }
    }

    /// Returns the rank of `job` whose loss caused a failure, or [#NOBODY].
    static int lostPeer(Throwable failure, long job) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof RankFailedException lost && lost.process().job() == job) return lost.rank();
            cause = cause.getCause();
        }
        return NOBODY;
    }
}
