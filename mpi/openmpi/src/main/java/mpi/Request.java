package mpi;

import io.hocket.HocketException;
import io.hocket.core.engine.Requests;
import io.hocket.mpi.Composite;
import io.hocket.mpi.Waits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A call that was started. It keeps its buffers alive, and becomes null when a wait or a test finds it finished.
public class Request implements Freeable {
    private final Errhandler errhandler;
    io.hocket.@Nullable Request active;

    Request(io.hocket.@Nullable Request active, Errhandler errhandler) {
        this.active = active;
        this.errhandler = errhandler;
    }

    @Override
    public void free() throws MPIException {
        // A composite's last step may be what delivers its data.
        if (active instanceof Composite unfinished) {
            try {
                if (!Waits.isDone(unfinished)) Library.get().session.finishUnattended(unfinished);
                else unfinished.await();
            } catch (HocketException e) {
                throw errhandler.raise(e);
            }
        }
        active = null;
    }

    /// Stops a send or a receive that has not been matched. The status of a following wait says if it was in time.
    public final void cancel() throws MPIException {
        try {
            if (active != null) active.cancel();
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Returns whether this has finished or, if it is persistent, has been freed.
    public final boolean isNull() {
        return active == null && !canRestart();
    }

    boolean canRestart() {
        return false;
    }

    /// Waits for the call to finish.
    public final Status waitStatus() throws MPIException {
        io.hocket.Request started = active;
        finish();
        return started == null ? Status.ofBytes(0) : new Status(started.await());
    }

    /// Waits for the call to finish.
    public final void waitFor() throws MPIException {
        finish();
    }

    private void finish() throws MPIException {
        io.hocket.Request started = active;
        if (started == null) return;
        try {
            Requests.finish(started);
            active = null;
        } catch (HocketException e) {
            if (!(e.getCause() instanceof InterruptedException)) active = null;
            throw errhandler.raise(e);
        }
    }

    /// Like [#waitStatus], but returns null instead of waiting.
    public final @Nullable Status testStatus() throws MPIException {
        return isDone() ? waitStatus() : null;
    }

    /// Like [#testStatus], but leaves the request as it is.
    public final @Nullable Status getStatus() throws MPIException {
        io.hocket.Request started = active;
        Status status = testStatus();
        active = started;
        return status;
    }

    /// Like [#waitFor], but returns false instead of waiting.
    public final boolean test() throws MPIException {
        if (!isDone()) return false;
        finish();
        return true;
    }

    private boolean isDone() {
        return active == null || Waits.isDone(active);
    }

    /// Waits for one request. The status's index says which, or is [MPI#UNDEFINED] if none is active.
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return statusOf(requests, any(requests, true));
    }

    /// Waits for one request and returns its index, or [MPI#UNDEFINED] if none is active.
    public static int waitAny(Request[] requests) throws MPIException {
        return waitAnyStatus(requests).index;
    }

    /// Like [#waitAnyStatus], but returns null instead of waiting.
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        int index = any(requests, false);
        return index == Waits.NONE_DONE ? null : statusOf(requests, index);
    }

    /// Like [#waitAny], but returns [MPI#UNDEFINED] instead of waiting.
    public static int testAny(Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.index;
    }

    /// Waits for every request.
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        Status[] statuses = new Status[requests.length];
        for (int i = 0; i < requests.length; i++) statuses[i] = statusOf(requests, i);
        return statuses;
    }

    /// Waits for every request. If some failed, throws the first failure once all have finished.
    public static void waitAll(Request[] requests) throws MPIException {
        MPIException first = null;
        for (Request request : requests) {
            try {
                request.finish();
            } catch (MPIException e) {
                if (first == null) first = e;
            }
        }
        if (first != null) throw first;
    }

    /// Like [#waitAllStatus], but returns null and changes no request instead of waiting.
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        return Waits.allDone(activeOf(requests)) ? waitAllStatus(requests) : null;
    }

    /// Like [#waitAll], but returns false and changes no request instead of waiting.
    public static boolean testAll(Request[] requests) throws MPIException {
        return testAllStatus(requests) != null;
    }

    /// Waits for at least one request, and describes all that have finished. Returns null if none is active.
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return some(requests, true);
    }

    /// Like [#waitSomeStatus], but returns only the indices.
    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return indicesOf(some(requests, true));
    }

    /// Like [#waitSomeStatus], but returns an empty array instead of waiting.
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return some(requests, false);
    }

    /// Like [#waitSome], but returns an empty array instead of waiting.
    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return indicesOf(some(requests, false));
    }

    private static int any(Request[] requests, boolean wait) throws MPIException {
        return Errhandler.general().call(() -> Waits.any(activeOf(requests), wait));
    }

    private static Status @Nullable [] some(Request[] requests, boolean wait) throws MPIException {
        if (any(requests, wait) == Waits.NONE_ACTIVE) return null;
        int[] done = Waits.done(activeOf(requests));
        Status[] statuses = new Status[done.length];
        for (int i = 0; i < done.length; i++) statuses[i] = statusOf(requests, done[i]);
        return statuses;
    }

    private static Status statusOf(Request[] requests, int index) throws MPIException {
        Status status = index < 0 ? Status.ofBytes(0) : requests[index].waitStatus();
        status.index = index < 0 ? MPI.UNDEFINED : index;
        return status;
    }

    private static int @Nullable [] indicesOf(Status @Nullable [] statuses) {
        return statuses == null
                ? null
                : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
    }

    private static io.hocket.@Nullable Request[] activeOf(Request[] requests) {
        io.hocket.@Nullable Request[] active = new io.hocket.Request[requests.length];
        for (int i = 0; i < requests.length; i++) active[i] = requests[i].active;
        return active;
    }
}
