package mpi;

import io.hocket.HocketException;
import io.hocket.mpi.Data;
import io.hocket.mpi.Waits;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A send or a receive that was started. It becomes null when a wait or a test finds it finished. In an array, null
/// counts as a null request.
public class Request {
    io.hocket.@Nullable Request active;
    private final @Nullable Data into;
    private @Nullable Status last;

    Request(io.hocket.@Nullable Request active, @Nullable Data into) {
        this.active = active;
        this.into = into;
    }

    /// Waits for the call to finish. Repeating this gives the same status.
    public Status Wait() throws MPIException {
        io.hocket.Request started = active;
        if (started == null) return last != null ? last : new Status();
        try {
            Status status = new Status(started.await(), into);
            active = null;
            last = status;
            return status;
        } catch (HocketException e) {
            if (!(e.getCause() instanceof InterruptedException)) active = null;
            throw new MPIException(e);
        }
    }

    /// Like [#Wait], but returns null instead of waiting.
    public @Nullable Status Test() throws MPIException {
        return active == null || Waits.isDone(active) ? Wait() : null;
    }

    /// Stops a call that has not been matched. The status of a following wait says whether it was in time.
    public void Cancel() throws MPIException {
        try {
            if (active != null) active.cancel();
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns whether the call has finished, and is not persistent.
    public boolean Is_null() throws MPIException {
        return active == null && !(this instanceof Prequest);
    }

    /// Does nothing. Being empty, it costs the garbage collector nothing.
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}

    /// Waits for one request. The status's index says which, or is [MPI#UNDEFINED] if none is active.
    public static Status Waitany(Request[] requests) throws MPIException {
        return statusOf(requests, any(requests, true));
    }

    /// Like [#Waitany], but returns null instead of waiting.
    public static @Nullable Status Testany(Request[] requests) throws MPIException {
        int index = any(requests, false);
        return index == Waits.NONE_DONE ? null : statusOf(requests, index);
    }

    /// Waits for every request.
    public static Status[] Waitall(Request[] requests) throws MPIException {
        Status[] statuses = new Status[requests.length];
        for (int i = 0; i < requests.length; i++) statuses[i] = statusOf(requests, i);
        return statuses;
    }

    /// Like [#Waitall], but returns null and changes no request instead of waiting.
    public static Status @Nullable [] Testall(Request[] requests) throws MPIException {
        return Waits.allDone(activeOf(requests)) ? Waitall(requests) : null;
    }

    /// Waits for at least one request, and describes all that have finished. Returns null if none is active.
    public static Status @Nullable [] Waitsome(Request[] requests) throws MPIException {
        return some(requests, true);
    }

    /// Like [#Waitsome], but returns an empty array instead of waiting, and if none is active.
    public static Status[] Testsome(Request[] requests) throws MPIException {
        return Objects.requireNonNullElse(some(requests, false), new Status[0]);
    }

    private static int any(Request[] requests, boolean wait) {
        try {
            return Waits.any(activeOf(requests), wait);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    private static Status @Nullable [] some(Request[] requests, boolean wait) {
        if (any(requests, wait) == Waits.NONE_ACTIVE) return null;
        return Arrays.stream(Waits.done(activeOf(requests)))
                .mapToObj(index -> statusOf(requests, index))
                .toArray(Status[]::new);
    }

    private static Status statusOf(Request[] requests, int index) {
        Status status = index < 0 || requests[index] == null ? new Status() : requests[index].Wait();
        status.index = index < 0 ? MPI.UNDEFINED : index;
        return status;
    }

    private static io.hocket.@Nullable Request[] activeOf(Request[] requests) {
        io.hocket.@Nullable Request[] active = new io.hocket.Request[requests.length];
        Arrays.setAll(active, i -> requests[i] == null ? null : requests[i].active);
        return active;
    }
}
