package io.hocket.core.engine;

import io.hocket.Request;
import java.util.OptionalInt;

@SuppressWarnings("DoNotCallSuggester")
public final class Requests {
    private Requests() {}

    public static void awaitAll(Request[] requests) {
        throw new UnsupportedOperationException();
    }

    public static int awaitAny(Request[] requests) {
        throw new UnsupportedOperationException();
    }

    public static boolean testAll(Request[] requests) {
        throw new UnsupportedOperationException();
    }

    public static OptionalInt testAny(Request[] requests) {
        throw new UnsupportedOperationException();
    }
}
