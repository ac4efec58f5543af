package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.Request;
import io.hocket.Status;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// Waiting for, and testing, several requests at once.
public final class Requests {
    private static final int NONE_LEFT = -1;
    private static final int NONE_READY = -2;

    private Requests() {}

    public static void awaitAll(Request[] requests) {
        HocketException first = null;
        for (Request request : requests) {
            if (!(checked(request) instanceof Operation operation)) continue;
            if (!operation.isDone()) operation.engine.waiting.awaitStarted(operation);
            try {
                operation.rethrowFailure();
                operation.deliver();
            } catch (HocketException e) {
                if (first == null) first = e;
            }
        }
        if (first != null) throw first;
    }

    /// Waits for a request of any kind, without working out its status.
    public static void finish(Request request) {
        if (request instanceof Operation operation) {
            if (!operation.isDone()) operation.engine.waiting.awaitStarted(operation);
            operation.rethrowFailure();
            operation.deliver();
        } else if (!(request instanceof Finished)) {
            request.await();
        }
    }

    /// Returns a request that has finished. It may be shared if it is never given to [#awaitAny] or [#testAny].
    public static Request finished(Status status) {
        return new Finished(status);
    }

    public static boolean testAll(Request[] requests) {
        for (Request request : requests) {
            if (checked(request) instanceof Operation operation
                    && !operation.isDone()
                    && !operation.engine.waiting.test(operation)) return false;
        }
        awaitAll(requests);
        return true;
    }

    public static int awaitAny(Request[] requests) {
        int index;
        while ((index = reportOne(requests)) == NONE_READY) {
            Operation pending = firstPending(requests);
            if (pending == null) continue;
            AnyOf any = new AnyOf(pending.engine, requests);
            pending.engine.waiting.awaitStarted(any);
            any.rethrowFailure(); // The engine has stopped, so no request will finish.
        }
        return index;
    }

    public static OptionalInt testAny(Request[] requests) {
        Operation pending = firstPending(requests);
        if (pending != null) pending.engine.waiting.test(pending);
        int index = reportOne(requests);
        return index < 0 ? OptionalInt.empty() : OptionalInt.of(index);
    }

    private static int reportOne(Request[] requests) {
        int result = NONE_LEFT;
        for (int i = 0; i < requests.length; i++) {
            Request request = checked(requests[i]);
            if (request instanceof Finished finished && !finished.reported) {
                finished.reported = true;
                return i;
            } else if (request instanceof Operation operation && !operation.reported) {
                if (operation.isDone()) {
                    operation.reported = true;
                    if (operation.failure() == null) operation.deliver();
                    return i;
                }
                result = NONE_READY;
            }
        }
        return result;
    }

    private static @Nullable Operation firstPending(Request[] requests) {
        for (Request request : requests) {
            if (request instanceof Operation operation && !operation.isDone()) return operation;
        }
        return null;
    }

    private static Request checked(@Nullable Request request) {
        if (request instanceof Finished || request instanceof Operation) return request;
        throw new HocketException("expected a request of Hocket's, but got " + request);
    }
}
