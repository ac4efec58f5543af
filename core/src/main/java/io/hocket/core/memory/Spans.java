package io.hocket.core.memory;

import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;

@SuppressWarnings("DoNotCallSuggester")
public final class Spans {
    private Spans() {}

    public static Span ofArray(Object array, int length, Type type) {
        throw new UnsupportedOperationException();
    }

    public static Span ofBuffer(Buffer buffer) {
        throw new UnsupportedOperationException();
    }

    public static Span ofSegment(MemorySegment segment, Type type) {
        throw new UnsupportedOperationException();
    }
}
