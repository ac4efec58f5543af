package io.hocket.spawnd.client;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// A build of Hocket on a JDK: what the daemon and the workers run.
///
/// @param classPath Hocket's modules up to `spawnd`, and what they depend on, as absolute paths
public record Installation(Path javaHome, List<String> classPath) {
    /// A class from each jar.
    private static final List<String> LANDMARKS = List.of(
            "io.hocket.Hocket",
            "io.hocket.control.ControlPlane",
            "io.hocket.transport.shm.ShmProvider",
            "io.hocket.transport.udp.UdpProvider",
            "io.hocket.collectives.Board",
            "io.hocket.spawnd.client.Installation",
            "io.hocket.runtime.RuntimeProvider",
            "io.hocket.mpi.Session",
            DaemonAddress.MAIN_CLASS,
            "io.hocket.shaded.aeron.Aeron");

    public static Installation of(List<String> classPath) {
        return new Installation(Path.of(System.getProperty("java.home")), List.copyOf(classPath));
    }

    /// Returns the entries of `java.class.path`, which in a worker are those of the running job.
    public static List<String> currentClassPath() {
        return List.of(System.getProperty("java.class.path", "").split(File.pathSeparator, -1));
    }

    /// Returns the jars and folders of this JVM's own modules, which ranks get on their class path.
    public static List<String> currentModules() {
        if (System.getProperty("jdk.module.path") == null) return List.of();
        return ModuleLayer.boot().configuration().modules().stream()
                .flatMap(module -> module.reference().location().stream())
                .filter(location -> "file".equals(location.getScheme()))
                .map(location -> Path.of(location).toString())
                .sorted()
                .toList();
    }

    /// Finds Hocket among the classes of this JVM, unless the property `hocket.classpath` names a build.
    public static Installation discover() throws IOException {
        String named = System.getProperty("hocket.classpath");
        if (named != null) return of(List.of(named.split(File.pathSeparator, -1)));
        Set<String> entries = new LinkedHashSet<>();
        for (String landmark : LANDMARKS) {
            try {
                Class<?> type = Class.forName(landmark, false, Installation.class.getClassLoader());
                entries.add(locationOf(type)
                        .orElseThrow(() -> new IOException(landmark + " does not come from a jar or a folder"))
                        .toString());
            } catch (ClassNotFoundException e) {
                throw new IOException(
                        "the class path lacks " + landmark
                                + ". Depend on io.hocket:hocket, or use the class path that `hocket classpath` prints",
                        e);
            }
        }
        return of(List.copyOf(entries));
    }

    /// Returns the jar or folder that a class was loaded from.
    public static Optional<Path> locationOf(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (location == null || !location.getProtocol().equals("file")) return Optional.empty();
        return Optional.of(Path.of(URI.create(location.toString())).normalize());
    }

    public String java() {
        return javaHome.resolve("bin/java").toString();
    }

    public String joinedClassPath() {
        return String.join(File.pathSeparator, classPath);
    }

    /// Returns a text that changes whenever Hocket is rebuilt or the JDK is replaced.
    public String stamp() throws IOException {
        List<String> entries = new ArrayList<>(classPath);
        entries.add(javaHome.resolve("lib/modules").toString());
        return Fingerprint.ofClassPath(entries);
    }
}
