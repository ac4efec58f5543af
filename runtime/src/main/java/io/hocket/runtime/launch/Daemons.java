package io.hocket.runtime.launch;

import io.hocket.core.Setting;
import io.hocket.spawnd.client.DaemonAddress;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.UserFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// The daemon's settings, and the way to a daemon that has them.
public final class Daemons {
    public static final Setting<String> TMP = Setting.text(
            "hocket.tmp",
            System.getProperty("java.io.tmpdir"),
            "Where the private folder with sockets, ports and control files is made");
    public static final Setting<String> CACHE = Setting.text(
            "hocket.cache", defaultCache(), "Where compiled source programs and the JVMs' AOT cache are kept");
    public static final Setting<Long> MAX_WORKERS = Setting.number(
            "hocket.spawnd.max.workers", "128", 1, 4096, "The most workers that a daemon has, busy or idle");
    public static final Setting<Long> IDLE_WORKERS =
            Setting.number("hocket.spawnd.idle.workers", "16", 0, 4096, "The most idle workers that a daemon keeps");
    public static final Setting<Long> IDLE_SECONDS = Setting.number(
            "hocket.spawnd.idle.seconds", "600", 1, 1 << 30, "How long a daemon waits for a client before it exits");
    public static final Setting<Long> TRACE = Setting.number(
            "hocket.spawnd.trace", "0", 0, 1, "1 makes the daemon log each message between it and its workers");

    public static final List<Setting<?>> SETTINGS = List.of(TMP, CACHE, MAX_WORKERS, IDLE_WORKERS, IDLE_SECONDS, TRACE);

    private Daemons() {}

    public static Path userFolder() throws IOException {
        return UserFolder.in(Path.of(TMP.get()));
    }

    /// Connects to the daemon, and starts it if need be.
    public static DaemonClient connect(Installation installation) throws IOException {
        List<String> options = new ArrayList<>();
        for (Setting<?> setting : SETTINGS) {
            Object value = setting.get();
            options.add("-D" + setting.name() + "="
                    + (value instanceof String path ? Path.of(path).toAbsolutePath() : value));
        }
        return new DaemonAddress(installation, userFolder(), options).connect(Path.of(CACHE.get()));
    }

    private static String defaultCache() {
        String caches = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return (caches.startsWith("/") ? Path.of(caches, "hocket") : Path.of(home, ".cache", "hocket")).toString();
    }
}
