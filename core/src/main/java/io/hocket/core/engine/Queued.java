package io.hocket.core.engine;

import org.jspecify.annotations.Nullable;

/// An entry of a [MatchQueue]: a message, or a receive, whose source and tag may be wildcards (negative).
abstract class Queued {
    int source;
    int tag;
    /// The entry's place in its queue, counted from 1, or 0 while it is in none.
    long order;
    /// An index may still point here, so the object must not be used for another entry.
    boolean indexed;

    @Nullable
    Queued previous;

    @Nullable
    Queued next;

    final boolean matches(int otherSource, int otherTag) {
        return (source == otherSource || (source | otherSource) < 0) && (tag == otherTag || (tag | otherTag) < 0);
    }
}
