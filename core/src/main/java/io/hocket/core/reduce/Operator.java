package io.hocket.core.reduce;

import io.hocket.Op;

@SuppressWarnings("DoNotCallSuggester")
public final class Operator {
    private Operator() {}

    public static Op builtIn(String name) {
        throw new UnsupportedOperationException();
    }

    public static <A> Op custom(
            String name, boolean commutative, Class<A> arrayType, int width, Op.Combiner<A> combiner) {
        throw new UnsupportedOperationException();
    }
}
