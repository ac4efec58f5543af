package io.hocket.mpi;

import io.hocket.HocketException;
import io.hocket.Request;
import io.hocket.core.engine.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Waits for, and tests, arrays of requests in which null stands for one that is not active. A request that is said to
/// be done gives its status or its failure when it is awaited.
public final class Waits {
    public static final int NONE_ACTIVE = -1;
    public static final int NONE_DONE = -2;

    private Waits() {}

    /// Returns the index of a request that is done, or one of the two constants.
    public static int any(@Nullable Request[] requests, boolean wait) {
        int found = firstDone(requests);
        while (found == NONE_DONE) {
            Request[] pending = pendingParts(requests);
            if (wait) Request.awaitAny(pending);
            else if (pending.length > 0) poll(pending[0]);
            found = firstDone(requests);
            if (!wait) break;
        }
        return found;
    }

    /// Returns the indices of the requests that are done.
    public static int[] done(@Nullable Request[] requests) {
        return IntStream.range(0, requests.length)
                .filter(i -> requests[i] != null && pendingPart(requests[i]) == null)
                .toArray();
    }

    public static boolean allDone(@Nullable Request[] requests) {
        Request[] pending = pendingParts(requests);
        if (pending.length == 0) return true;
        poll(pending[0]);
        return pendingParts(requests).length == 0;
    }

    /// Makes progress, and returns whether the request is done.
    public static boolean isDone(Request request) {
        Request part = pendingPart(request);
        if (part == null) return true;
        poll(part);
        return pendingPart(request) == null;
    }

    private static void poll(Request part) {
        try {
            part.test();
        } catch (HocketException keptByTheRequest) {
            // It is thrown again when the request is awaited.
        }
    }

    private static int firstDone(@Nullable Request[] requests) {
        int result = NONE_ACTIVE;
        for (int i = 0; i < requests.length; i++) {
            if (requests[i] == null) continue;
            if (pendingPart(requests[i]) == null) return i;
            result = NONE_DONE;
        }
        return result;
    }

    private static Request[] pendingParts(@Nullable Request[] requests) {
        List<Request> pending = new ArrayList<>();
        for (Request request : requests) {
            Request part = pendingPart(request);
            if (part != null) pending.add(part);
        }
        return pending.toArray(new Request[0]);
    }

    /// Returns a request of the engine's that `request` still waits for.
    static @Nullable Request pendingPart(@Nullable Request request) {
        if (request instanceof Operation operation) return operation.isDone() ? null : operation;
        return request instanceof Composite composite ? composite.pendingPart() : null;
    }
}
