package io.hocket.runtime.launch;

import io.hocket.core.Setting;
import io.hocket.spawnd.client.DaemonAddress;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.UserFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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

    public static final Setting<Long> REACH_SECONDS = Setting.number(
            "hocket.hosts.reach.seconds", "10", 1, 1 << 20, "How long the launch agent may take to reach a host");
    public static final Setting<Long> SILENCE_SECONDS = Setting.number(
            "hocket.hosts.silence.seconds",
            "20",
            2,
            1 << 20,
            "How long a host or the launcher may be silent before the job fails");
    public static final Setting<Long> FAN_OUT = Setting.number(
            "hocket.hosts.fanout", "32", 1, 4096, "The most hosts that the launcher, or one host, starts by itself");

    public static final List<Setting<?>> SETTINGS = List.of(
            TMP, CACHE, MAX_WORKERS, IDLE_WORKERS, IDLE_SECONDS, TRACE, REACH_SECONDS, SILENCE_SECONDS, FAN_OUT);

    private Daemons() {}

    public static Path userFolder() throws IOException {
        return UserFolder.in(Path.of(TMP.get()));
    }

    /// Connects to the daemon, and starts it if need be.
    public static DaemonClient connect(Installation installation) throws IOException {
        List<String> options = new ArrayList<>();
        for (Map.Entry<String, String> setting : values().entrySet())
            options.add("-D" + setting.getKey() + "=" + setting.getValue());
        return new DaemonAddress(installation, userFolder(), options).connect(Path.of(CACHE.get()));
    }

    /// Returns the daemon's settings by name, in a form that holds in any working folder.
    public static Map<String, String> values() {
        Map<String, String> values = new LinkedHashMap<>();
        for (Setting<?> setting : SETTINGS) {
            Object value = setting.get();
            values.put(
                    setting.name(),
                    String.valueOf(value instanceof String path ? Path.of(path).toAbsolutePath() : value));
        }
        return values;
    }

    private static String defaultCache() {
        String caches = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return (caches.startsWith("/") ? Path.of(caches, "hocket") : Path.of(home, ".cache", "hocket")).toString();
    }
}
