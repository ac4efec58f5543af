package io.hocket.spawnd.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// The file from which the daemon and the workers load their classes ready linked (JEP 483), which halves a cold start.
///
/// @param file named after where the installation is, and then after its state
public record AotCache(Path file) {
    public static AotCache of(Installation installation, Path cacheFolder) throws IOException {
        String place = Fingerprint.of(List.of(installation.java(), installation.joinedClassPath()));
        return new AotCache(
                cacheFolder.toAbsolutePath().resolve("aot").resolve(place + "-" + installation.stamp() + ".aot"));
    }

    public boolean exists() {
        return Files.isRegularFile(file);
    }

    /// Returns the options that use the cache if it exists. A JVM that it does not suit goes without, in silence.
    public List<String> jvmOptions() {
        return exists() ? List.of("-XX:AOTCache=" + file, "-Xlog:aot*=off,cds*=off") : List.of();
    }
}
