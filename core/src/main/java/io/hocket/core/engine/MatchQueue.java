package io.hocket.core.engine;

import io.hocket.Comm;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Posted receives, or unexpected messages, in the order they came.
///
/// The match is usually at or near the front, so this is a list. When a long list is searched in vain near its front,
/// it builds a hash index for that kind of search, which keeps matching at constant amortised cost.
final class MatchQueue<E extends Queued> {
    private static final int SCAN_LIMIT = 128;

    private @Nullable Queued head;
    private @Nullable Queued tail;
    private int size;
    private long added;
    /// By which of source (1) and tag (2) the search leaves open.
    private @Nullable Index @Nullable [] indices;

    private int removedSinceIndexed;

    boolean isEmpty() {
        return head == null;
    }

    int size() {
        return size;
    }

    void add(E entry) {
        entry.order = ++added;
        Queued last = tail;
        if (last == null) {
            head = entry;
        } else {
            last.next = entry;
            entry.previous = last;
        }
        tail = entry;
        size++;
    }

    void remove(E entry) {
        Queued before = entry.previous;
        Queued after = entry.next;
        if (before == null) head = after;
        else before.next = after;
        if (after == null) tail = before;
        else after.previous = before;
        entry.previous = null;
        entry.next = null;
        entry.order = 0;
        size--;
        // Indices forget entries lazily, so start afresh before dead entries outnumber live ones by much.
        if (indices != null && ++removedSinceIndexed > 2 * size) indices = null;
    }

    @SuppressWarnings("unchecked")
    @Nullable
    E first() {
        return (E) head;
    }

    /// Returns the earliest entry that matches. Either the entries or the search may have wildcards, not both.
    @SuppressWarnings("unchecked")
    @Nullable
    E find(int source, int tag) {
        Queued entry = head;
        if (entry == null || entry.matches(source, tag)) return (E) entry;
        return (E) (size > SCAN_LIMIT ? lookUp(source, tag) : scan(entry, source, tag));
    }

    private static @Nullable Queued scan(Queued from, int source, int tag) {
        Queued entry = from;
        while (entry != null && !entry.matches(source, tag)) entry = entry.next;
        return entry;
    }

    private @Nullable Queued lookUp(int source, int tag) {
        if (indices == null) {
            indices = new Index[4];
            removedSinceIndexed = 0;
        }
        int kind = (source < 0 ? 1 : 0) | (tag < 0 ? 2 : 0);
        Index index = indices[kind];
        if (index == null) index = indices[kind] = new Index(source < 0, tag < 0);
        index.catchUp(tail);
        if (kind != 0) return index.first(source, tag);
        return earlier(
                earlier(index.first(source, tag), index.first(source, Comm.ANY_TAG)),
                earlier(index.first(Comm.ANY_SOURCE, tag), index.first(Comm.ANY_SOURCE, Comm.ANY_TAG)));
    }

    private static @Nullable Queued earlier(@Nullable Queued a, @Nullable Queued b) {
        return a == null || (b != null && b.order < a.order) ? b : a;
    }

    private static final class Index {
        /// One of a circular list of the entries with one key. The map holds the newest, whose `next` is the oldest.
        private static final class Cell {
            final Queued entry;
            Cell next = this;

            Cell(Queued entry) {
                this.entry = entry;
            }
        }

        private final Map<Long, Cell> newestByKey = new HashMap<>();
        private final boolean anySource;
        private final boolean anyTag;
        private long upToOrder;

        Index(boolean anySource, boolean anyTag) {
            this.anySource = anySource;
            this.anyTag = anyTag;
        }

        void catchUp(@Nullable Queued tail) {
            Queued oldestNew = null;
            for (Queued entry = tail; entry != null && entry.order > upToOrder; entry = entry.previous) {
                oldestNew = entry;
            }
            for (Queued entry = oldestNew; entry != null; entry = entry.next) {
                Cell cell = new Cell(entry);
                Cell newest = newestByKey.put(key(entry.source, entry.tag), cell);
                if (newest != null) {
                    cell.next = newest.next;
                    newest.next = cell;
                }
                entry.indexed = true;
                upToOrder = entry.order;
            }
        }

        @Nullable
        Queued first(int source, int tag) {
            Cell newest = newestByKey.get(key(source, tag));
            if (newest == null) return null;
            while (newest.next.entry.order == 0) {
                if (newest.next == newest) {
                    newestByKey.remove(key(source, tag));
                    return null;
                }
                newest.next = newest.next.next;
            }
            return newest.next.entry;
        }

        private long key(int source, int tag) {
            // An odd multiplier keeps keys distinct, and stops sources and tags from cancelling out in the hash.
            return Frames.envelope(anySource ? Comm.ANY_SOURCE : source, anyTag ? Comm.ANY_TAG : tag)
                    * 0x9E3779B97F4A7C15L;
        }
    }
}
