package io.hocket.runtime.worker;

import io.hocket.shaded.agrona.UnsafeApi;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// The private fields of the JDK that a worker has to read or write. Each method throws `InternalError` or
/// `LinkageError` on a JDK that lacks its field.
final class JdkInternals {
    /// A static field that holds a reference. Reading it does not initialise its class, and gives null before that.
    record StaticField(Class<?> owner, long offset) {
        static StaticField of(String className, String name) {
            try {
                Class<?> owner = Class.forName(className, false, ClassLoader.getPlatformClassLoader());
                return new StaticField(owner, UnsafeApi.objectFieldOffset(owner, name));
            } catch (ClassNotFoundException e) {
                throw new LinkageError(className, e);
            }
        }

        @Nullable
        Object get() {
            return UnsafeApi.getReference(owner, offset);
        }
    }

    private static final StaticField SYSTEM_LOADER = StaticField.of("java.lang.ClassLoader", "scl");

    private static final class LineReader {
        static final StaticField OF_IO = StaticField.of("java.lang.IO", "br");
    }

    private static final class Counters {
        static final StaticField THREADS = StaticField.of("java.lang.Thread$ThreadNumbering", "next");
        static final StaticField POOLS =
                StaticField.of("java.util.concurrent.Executors$DefaultThreadFactory", "poolNumber");
    }

    private JdkInternals() {}

    static void setSystemClassLoader(ClassLoader loader) {
        UnsafeApi.putReferenceVolatile(SYSTEM_LOADER.owner, SYSTEM_LOADER.offset, loader);
    }

    /// Drops what `IO.readln` has read ahead, and its hold on the old `System.in`.
    static void forgetLineReader() {
        UnsafeApi.putReferenceVolatile(LineReader.OF_IO.owner, LineReader.OF_IO.offset, null);
    }

    /// Makes the next unnamed thread `Thread-0`, and the next pool `pool-1`.
    static void restartThreadNames() {
        UnsafeApi.putIntVolatile(Counters.THREADS.owner, Counters.THREADS.offset, 0);
        if (Counters.POOLS.get() instanceof AtomicInteger pools) pools.set(1);
    }

    /// @param variables a map from [ProcessBuilder#environment]
    @SuppressWarnings("unchecked")
    static void setEnvironment(Map<String, String> variables) {
        Map<Object, Object> target = (Map<Object, Object>) Objects.requireNonNull(
                StaticField.of("java.lang.ProcessEnvironment", "theEnvironment").get());
        target.clear();
        target.putAll((Map<?, ?>) field(variables, "m"));
    }

    /// Keeps a job from waiting for the thread that waits for it. The JVM still counts the thread, and so must be
    /// ended by `System.exit`.
    static void passOffAsDaemon(Thread thread) {
        thread.setName("DestroyJavaVM");
        Object holder = UnsafeApi.getReference(thread, UnsafeApi.objectFieldOffset(Thread.class, "holder"));
        UnsafeApi.putBoolean(holder, UnsafeApi.objectFieldOffset(holder.getClass(), "daemon"), true);
    }

    private static Object field(Object owner, String name) {
        return UnsafeApi.getReference(owner, UnsafeApi.objectFieldOffset(owner.getClass(), name));
    }
}
