package io.hocket.runtime.objects;

import io.hocket.Codec;
import io.hocket.HocketException;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// What a job knows of its classes. It is not static, so that it keeps no class loader alive after the job.
final class Catalogue {
    private final Map<Class<?>, UserCodec<?>> codecs = new ConcurrentHashMap<>();
    private final Map<String, Class<?>> registered = new ConcurrentHashMap<>();
    private final Map<Class<?>, RecordShape> shapes = new ConcurrentHashMap<>();

    private final Map<String, Found> found = new ConcurrentHashMap<>();

    /// The last answer for a name, and the loaders that it holds for.
    private record Found(
            Class<?> type,
            @Nullable ClassLoader first,
            @Nullable ClassLoader second) {}

    <T> void register(Class<T> type, Codec<T> codec) {
        if (!type.isArray() && !type.isEnum() && Modifier.isAbstract(type.getModifiers())) {
            throw new HocketException("no object's class is exactly %s; register a codec for each concrete class"
                    .formatted(type.getTypeName()));
        }
        registered.put(type.getName(), type);
        codecs.put(type, new UserCodec<>(type, codec));
    }

    @Nullable
    UserCodec<?> codecFor(Class<?> type) {
        return codecs.get(type);
    }

    RecordShape shapeOf(Class<?> record) {
        return shapes.computeIfAbsent(record, RecordShape::new);
    }

    /// Finds a class, without initialising it: among those registered, then through the loader of the type that was
    /// asked for, then through the thread's.
    Class<?> resolve(String name, Class<?> requested) {
        Class<?> type = registered.get(name);
        if (type != null) return type;
        ClassLoader first = requested.getClassLoader();
        ClassLoader second = Thread.currentThread().getContextClassLoader();
        Found last = found.get(name);
        if (last != null && Objects.equals(last.first, first) && Objects.equals(last.second, second)) return last.type;
        type = load(name, first);
        if (type == null) type = load(name, second);
        if (type != null) {
            found.put(name, new Found(type, first, second));
            return type;
        }
        throw new HocketException("the object that arrived holds a %s, a class that this rank lacks; a %s was asked for"
                .formatted(name, requested.getTypeName()));
    }

    private static @Nullable Class<?> load(String name, @Nullable ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            return null;
        }
    }
}
