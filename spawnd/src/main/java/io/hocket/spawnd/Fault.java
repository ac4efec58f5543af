package io.hocket.spawnd;

import io.hocket.mpi.Dialect;
import io.hocket.spawnd.client.Note;
import java.util.Map;

/// What went wrong with one rank.
///
/// @param status the job's exit status if this turns out to be the root cause
/// @param lostPeer the rank whose loss caused this, or [#NOBODY]
/// @param what completes a sentence that starts with the rank
record Fault(int rank, Evidence evidence, int status, int lostPeer, String what) {
    static final int FAILED = 1;
    static final int NOBODY = -1;

    /// Java gives the status of a process that a signal ended as this plus the signal's number, as shells do.
    private static final int SIGNAL_BASE = 128;

    private static final Map<Integer, String> SIGNALS = Map.ofEntries(
            Map.entry(1, "SIGHUP"),
            Map.entry(2, "SIGINT"),
            Map.entry(4, "SIGILL"),
            Map.entry(6, "SIGABRT"),
            Map.entry(7, "SIGBUS"),
            Map.entry(8, "SIGFPE"),
            Map.entry(9, "SIGKILL"),
            Map.entry(10, "SIGUSR1"),
            Map.entry(11, "SIGSEGV"),
            Map.entry(14, "SIGALRM"),
            Map.entry(15, "SIGTERM"),
            Map.entry(24, "SIGXCPU"));

    /// Kinds of fault, the likeliest root cause first.
    enum Evidence {
        KILLED,
        /// The process was already gone when the job's first fault was seen.
        EXITED_FIRST,
        THREW,
        EXITED_LATER,
        LOST_A_PEER
    }

    static boolean isReportedBy(Note note) {
        return note.kind() == Note.Kind.THREW
                || note.kind() == Note.Kind.UNRUNNABLE
                || note.kind() == Note.Kind.ABORTED;
    }

    static Fault reported(int rank, Note note) {
        if (note.kind() == Note.Kind.ABORTED) return aborted(rank, note);
        String what = note.kind() == Note.Kind.THREW ? "failed: " : "cannot start: ";
        Evidence evidence = note.number() == NOBODY ? Evidence.THREW : Evidence.LOST_A_PEER;
        return new Fault(rank, evidence, FAILED, note.number(), what + Dialect.withAdvice(note.text()));
    }

    private static Fault aborted(int rank, Note note) {
        int status = Byte.toUnsignedInt((byte) note.number());
        String what =
                "aborted the job with code " + note.number() + (note.text().isEmpty() ? "" : ": " + note.text());
        return new Fault(rank, Evidence.THREW, status != 0 ? status : FAILED, NOBODY, what);
    }

    static Fault exited(int rank, int status, boolean first) {
        String signal = SIGNALS.get(status - SIGNAL_BASE);
        if (signal == null) return exit(rank, status, first, "exited with status " + status);
        String what = "was killed by signal %d (%s): exit status %d".formatted(status - SIGNAL_BASE, signal, status);
        return new Fault(rank, Evidence.KILLED, status, NOBODY, what);
    }

    static Fault neverLeft(int rank, boolean first, boolean throughPmi) {
        return exit(
                rank,
                FAILED,
                first,
                "exited with status 0 without leaving the job. "
                        + (throughPmi
                                ? "Call MPI_Finalize first."
                                : "Return from Hocket.run, close the Job, or call MPI.Finalize first."));
    }

    static Fault neverJoined(int rank, int waitingRank, boolean throughPmi) {
        return exit(
                rank,
                FAILED,
                true,
                "exited without joining the job, while rank " + waitingRank + " waits for it. Call "
                        + (throughPmi ? "MPI_Init" : "Hocket.run, Hocket.join or MPI.Init")
                        + " on every rank, or on none.");
    }

    /// Returns whether a terminal or a shell may have sent the same signal to the whole process group.
    boolean mayBeGroupSignal() {
        return switch (SIGNALS.getOrDefault(status - SIGNAL_BASE, "")) {
            case "SIGHUP", "SIGINT", "SIGTERM" -> true;
            default -> false;
        };
    }

    private static Fault exit(int rank, int status, boolean first, String what) {
        return new Fault(rank, first ? Evidence.EXITED_FIRST : Evidence.EXITED_LATER, status, NOBODY, what);
    }
}
