package mpi;

import io.hocket.mpi.ErrorClass;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Hints for a call, as pairs of strings.
@SuppressWarnings("AvoidCommonTypeNames")
public final class Info implements Freeable, Cloneable {
    private @Nullable Map<String, String> values;

    /// Creates an empty set of hints.
    public Info() throws MPIException {
        this(new LinkedHashMap<>());
    }

    Info(@Nullable Map<String, String> values) {
        this.values = values;
    }

    /// Returns a copy of the hints, which may be [MPI#INFO_NULL] or null.
    static Map<String, String> hintsOf(@Nullable Info info) {
        return info == null || info.values == null ? new LinkedHashMap<>() : new LinkedHashMap<>(info.values);
    }

    Map<String, String> values() {
        if (values == null) throw ErrorClass.INFO.error("the info is null");
        return values;
    }

    /// Sets a key's value. Neither has a limit on its length.
    public void set(String key, String value) throws MPIException {
        Errhandler.general().run(() -> {
            if (key.isEmpty()) throw ErrorClass.INFO_KEY.error("a key cannot be empty");
            values().put(key, value);
        });
    }

    /// Returns a key's value, or null.
    public @Nullable String get(String key) throws MPIException {
        return Errhandler.general().call(this::values).get(key);
    }

    /// Removes a key, which must be there.
    public void delete(String key) throws MPIException {
        Errhandler.general().run(() -> {
            if (values().remove(key) == null) throw ErrorClass.INFO_NOKEY.error("the info has no key \"" + key + "\"");
        });
    }

    /// Returns the number of keys.
    public int size() throws MPIException {
        return Errhandler.general().call(this::values).size();
    }

    /// Returns a key by its place, in the order in which they were first set.
    public String getKey(int index) throws MPIException {
        return Errhandler.general().call(() -> {
            if (index < 0 || index >= values().size())
                throw ErrorClass.ARG.error("the info has no key number " + index);
            return List.copyOf(values().keySet()).get(index);
        });
    }

    @Override
    public Info clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw e.unchecked();
        }
    }

    /// Returns a copy.
    public Info dup() throws MPIException {
        return new Info(new LinkedHashMap<>(Errhandler.general().call(this::values)));
    }

    @Override
    public void free() throws MPIException {
        values = null;
    }

    /// Returns whether this is [MPI#INFO_NULL] or has been freed.
    public boolean isNull() {
        return values == null;
    }
}
