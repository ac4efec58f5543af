package mpi;

import io.hocket.mpi.ErrorClass;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// The values that a program has attached to a communicator, a datatype or a window.
final class Attributes {
    private static final int FIRST_KEY = 16;
    private static final AtomicInteger NEXT_KEY = new AtomicInteger(FIRST_KEY);

    private final Map<Integer, @Nullable Object> values = Collections.synchronizedMap(new HashMap<>());

    /// Keys are never reused, so a freed one can do no harm.
    static int createKey() {
        return NEXT_KEY.getAndIncrement();
    }

    static int checked(int key) {
        if (key < FIRST_KEY || key >= NEXT_KEY.get()) {
            throw ErrorClass.KEYVAL.error(key + " is not a key that createKeyval returned");
        }
        return key;
    }

    void set(int key, @Nullable Object value) {
        values.put(checked(key), value);
    }

    @Nullable
    Object get(int key) {
        return values.get(checked(key));
    }

    void delete(int key) {
        values.remove(checked(key));
    }

    void copyTo(Attributes other) {
        synchronized (values) {
            other.values.putAll(values);
        }
    }
}
