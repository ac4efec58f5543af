package io.hocket.spawnd.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/// The flags that a JVM needs to run Hocket without warnings.
public final class JvmFlags {
    /// For the daemon and its workers. G1's refinement thread wakes twenty times a second even in an idle JVM.
    public static final String QUIET_WHEN_IDLE = "-XX:G1ConcRefinementThreads=0";

    private JvmFlags() {}

    public static List<String> required() {
        try (InputStream file = Objects.requireNonNull(JvmFlags.class.getResourceAsStream("jvm.options"))) {
            return new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("-"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
