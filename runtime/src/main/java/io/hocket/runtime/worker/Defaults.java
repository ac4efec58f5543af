package io.hocket.runtime.worker;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;

/// The JVM-wide state that a program may change and that can be put back.
final class Defaults {
    /// The JDK reads many of its properties once, so it may have kept the changed value of one.
    private static final List<String> JDK_PREFIXES =
            List.of("java.", "javax.", "jdk.", "sun.", "com.sun.", "file.", "http", "socks", "networkaddress.");

    private static final Set<String> SET_FOR_EACH_JOB = Set.of("java.class.path", "sun.java.command");

    private final Properties properties = System.getProperties();
    private final Map<Object, Object> values = new HashMap<>(properties);
    private final Locale locale = Locale.getDefault();
    private final Locale display = Locale.getDefault(Locale.Category.DISPLAY);
    private final Locale format = Locale.getDefault(Locale.Category.FORMAT);
    private final ClassLoader systemLoader = ClassLoader.getSystemClassLoader();
    private final PrintStream out = System.out;
    private final PrintStream err = System.err;
    private final InputStream in = new FileInputStream(FileDescriptor.in);

    Defaults() {
        System.setIn(new BufferedInputStream(in));
    }

    /// Returns a change that [#restore] cannot undo.
    Optional<String> lastingChange() {
        if (out.checkError() // It flushes too, so no byte is left for the next job.
                || err.checkError()
                || !FileDescriptor.in.valid()
                || !FileDescriptor.out.valid()
                || !FileDescriptor.err.valid()) {
            return Optional.of("its job closed a standard stream");
        }
        for (Map.Entry<Object, Object> property : System.getProperties().entrySet()) {
            if (property.getValue().equals(values.get(property.getKey()))) continue;
            String name = property.getKey().toString();
            if (!SET_FOR_EACH_JOB.contains(name) && JDK_PREFIXES.stream().anyMatch(name::startsWith)) {
                return Optional.of("its job set the JDK's property " + name);
            }
        }
        return Optional.empty();
    }

    void restore() {
        properties.keySet().retainAll(values.keySet());
        properties.putAll(values);
        System.setProperties(properties);
        Locale.setDefault(locale);
        Locale.setDefault(Locale.Category.DISPLAY, display);
        Locale.setDefault(Locale.Category.FORMAT, format);
        TimeZone.setDefault(null);
        Thread.setDefaultUncaughtExceptionHandler(null);
        JdkInternals.setSystemClassLoader(systemLoader);
        System.setOut(out);
        System.setErr(err);
        System.setIn(new BufferedInputStream(in));
        JdkInternals.forgetLineReader();
    }
}
