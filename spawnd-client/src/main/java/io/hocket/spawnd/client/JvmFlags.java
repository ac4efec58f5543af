package io.hocket.spawnd.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/// The flags that a JVM needs to run Hocket without warnings.
public final class JvmFlags {
    /// For the daemon and its workers. G1's refinement thread wakes twenty times a second even in an idle JVM.
    public static final String QUIET_WHEN_IDLE = "-XX:G1ConcRefinementThreads=0";

    /// Classes that start and end jobs. Their code is wide and runs once a job, so the optimising compiler spends far
    /// more on it than it saves.
    private static final List<String> SET_UP_CLASSES = List.of(
            "io.hocket.spawnd.*",
            "io.hocket.runtime.worker.*",
            "io.hocket.runtime.launch.*",
            "io.hocket.runtime.RuntimeProvider*",
            "io.hocket.runtime.WireUp*",
            "io.hocket.runtime.JoinedJob*",
            "io.hocket.runtime.Bridge*",
            "io.hocket.runtime.Children*",
            "io.hocket.runtime.Spawner*",
            "io.hocket.runtime.Launches*",
            "io.hocket.runtime.Communicators*",
            "io.hocket.core.engine.Disconnection*",
            "io.hocket.transport.shm.BackFile*",
            "jdk.internal.classfile.impl.*",
            "jdk.internal.loader.*",
            "java.net.URLClassLoader*",
            "java.lang.invoke.InnerClassLambdaMetafactory*");

    private JvmFlags() {}

    /// Returns the flags of a JVM that serves job after job. The optimising compiler gives up at once on a method that
    /// may have one node, and leaves it to the quick one.
    public static List<String> forManyJobs() {
        List<String> flags = new ArrayList<>();
        for (String classes : SET_UP_CLASSES) flags.add("-XX:CompileCommand=MaxNodeLimit," + classes + "::*,1");
        return flags;
    }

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
