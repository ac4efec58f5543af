package io.hocket.core.engine;

import io.hocket.Comm;
import java.util.Objects;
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
        index.catchUp(head, tail, size);
        if (kind != 0) return index.first(source, tag);
        return earlier(
                earlier(index.first(source, tag), index.first(source, Comm.ANY_TAG)),
                earlier(index.first(Comm.ANY_SOURCE, tag), index.first(Comm.ANY_SOURCE, Comm.ANY_TAG)));
    }

    private static @Nullable Queued earlier(@Nullable Queued a, @Nullable Queued b) {
        return a == null || (b != null && b.order < a.order) ? b : a;
    }

    /// A chained hash table in arrays, at 16 bytes for each place, so that a flood's index is small beside the flood.
    /// Places count from 1. A chain is in the queue's order, and loses its dead entries as it is walked.
    private static final class Index {
        private static final int NONE = 0;

        private final boolean anySource;
        private final boolean anyTag;
        private @Nullable Queued[] entries = {};
        private int[] following = {};
        private int[] oldest = {};
        private int[] newest = {};
        private int used;
        private long upToOrder;

        Index(boolean anySource, boolean anyTag) {
            this.anySource = anySource;
            this.anyTag = anyTag;
        }

        void catchUp(@Nullable Queued head, @Nullable Queued tail, int size) {
            Queued oldestNew = null;
            int arrivals = 0;
            for (Queued entry = tail; entry != null && entry.order > upToOrder; entry = entry.previous) {
                oldestNew = entry;
                arrivals++;
            }
            if (used + arrivals >= entries.length) {
                startAfresh(size + size / 32);
                oldestNew = head;
            }
            for (Queued entry = oldestNew; entry != null; entry = entry.next) add(entry);
        }

        private void startAfresh(int room) {
            int places = 2 * Integer.highestOneBit(room);
            entries = new Queued[places];
            following = new int[places];
            oldest = new int[places];
            newest = new int[places];
            used = 0;
        }

        private void add(Queued entry) {
            int chain = chainOf(key(entry.source, entry.tag));
            entries[++used] = entry;
            if (newest[chain] == NONE) oldest[chain] = used;
            else following[newest[chain]] = used;
            newest[chain] = used;
            entry.indexed = true;
            upToOrder = entry.order;
        }

        @Nullable
        Queued first(int source, int tag) {
            long key = key(source, tag);
            int chain = chainOf(key);
            for (int before = NONE, place = oldest[chain]; place != NONE; place = following[place]) {
                Queued entry = Objects.requireNonNull(entries[place]);
                if (entry.order != 0) {
                    if (key(entry.source, entry.tag) == key) return entry;
                    before = place;
                    continue;
                }
                entries[place] = null;
                if (before == NONE) oldest[chain] = following[place];
                else following[before] = following[place];
                if (newest[chain] == place) newest[chain] = before;
            }
            return null;
        }

        private int chainOf(long key) {
            return (int) (key >>> (Long.SIZE - Integer.numberOfTrailingZeros(oldest.length)));
        }

        private long key(int source, int tag) {
            // An odd multiplier keeps keys distinct, and stops sources and tags from cancelling out in the hash.
            return Frames.envelope(anySource ? Comm.ANY_SOURCE : source, anyTag ? Comm.ANY_TAG : tag)
                    * 0x9E3779B97F4A7C15L;
        }
    }
}
