package io.hocket;

import io.hocket.core.engine.Requests;
import java.util.OptionalInt;

/// An operation that was started and goes on by itself. Leave its spans alone until it has finished.
///
/// Any thread may wait for a request, except that one with a span of a confined arena belongs to that arena's
/// thread. Interrupting a wait throws [HocketException] and leaves the operation running.
public interface Request {
    /// Waits for the operation to finish. May be repeated, with the same result.
    ///
    /// @throws HocketException if the operation failed
    Status await();

    /// Returns whether the operation has finished, so that [#await] will not wait.
    ///
    /// @throws HocketException if the operation failed
    boolean test();

    /// Stops a send or receive that has not been matched yet. [Status#cancelled] of the following [#await] says
    /// whether it was in time. A collective always runs to its end.
    void cancel();

    /// Waits for every request. If some failed, throws the first failure once all have finished.
    static void awaitAll(Request... requests) {
        Requests.awaitAll(requests);
    }

    /// Waits until a request has finished, and returns its index. Each request is reported once, so repeated calls
    /// go through them all; after that the result is -1. Call [#await] on it for its status or its failure.
    ///
    /// @throws HocketException if it would have to wait after this process has left its job
    static int awaitAny(Request... requests) {
        return Requests.awaitAny(requests);
    }

    /// Returns whether every request has finished. If so and some failed, throws the first failure.
    static boolean testAll(Request... requests) {
        return Requests.testAll(requests);
    }

    /// Like [#awaitAny], but returns nothing instead of waiting, or when all have been reported.
    static OptionalInt testAny(Request... requests) {
        return Requests.testAny(requests);
    }
}
