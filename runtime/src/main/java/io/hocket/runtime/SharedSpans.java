package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.SharedSpan;
import io.hocket.Type;
import io.hocket.core.memory.Spans;
import io.hocket.core.transport.Transport;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// A job's open shared spans, which must all be closed before their memory is unmapped.
final class SharedSpans {
    private final Transport transport;
    private final Set<SharedSpan> open = ConcurrentHashMap.newKeySet();
    private boolean closed;

    SharedSpans(Transport transport) {
        this.transport = transport;
    }

    synchronized SharedSpan allocate(Type type, long count) {
        Spans.checkElementType(type);
        if (count < 0 || count > Long.MAX_VALUE / type.bytes()) {
            throw new HocketException("cannot allocate a shared span of " + count + " " + type + " elements");
        }
        if (closed) throw new HocketException("cannot allocate a shared span after leaving the job");
        SharedSpan span = Spans.ofShared(transport.allocate(count * type.bytes()), type, count, open::remove);
        open.add(span);
        return span;
    }

    synchronized void close() {
        closed = true;
        List.copyOf(open).forEach(SharedSpan::close);
    }
}
