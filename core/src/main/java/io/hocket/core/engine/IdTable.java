package io.hocket.core.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Gives objects small numbers that frames can carry, and reuses the numbers.
final class IdTable<E> {
    private final List<@Nullable E> entries = new ArrayList<>();
    private int[] freeIds = new int[4];
    private int freeCount;

    int add(E entry) {
        if (freeCount == 0) {
            entries.add(entry);
            return entries.size() - 1;
        }
        int id = freeIds[--freeCount];
        entries.set(id, entry);
        return id;
    }

    @Nullable
    E find(int id) {
        return id >= 0 && id < entries.size() ? entries.get(id) : null;
    }

    void remove(int id) {
        entries.set(id, null);
        if (freeCount == freeIds.length) freeIds = Arrays.copyOf(freeIds, 2 * freeCount);
        freeIds[freeCount++] = id;
    }

    /// Returns a number above every id in use.
    int limit() {
        return entries.size();
    }

    int size() {
        return entries.size() - freeCount;
    }
}
