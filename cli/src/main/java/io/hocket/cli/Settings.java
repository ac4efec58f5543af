package io.hocket.cli;

import io.hocket.HocketException;
import io.hocket.core.Component;
import io.hocket.core.Configurable;
import io.hocket.core.Setting;
import io.hocket.core.transport.TransportProvider;
import io.hocket.runtime.launch.Daemons;
import io.hocket.runtime.launch.Launcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Hocket's settings, as the command line gives them.
final class Settings {
    private Settings() {}

    static List<Setting<?>> all() {
        return Configurable.allSettings().stream()
                .sorted(Comparator.comparing(Setting::name))
                .toList();
    }

    /// Puts `given` in force in this process, and checks every setting, whether from there or from the environment.
    static void apply(Map<String, String> given) {
        if (given.isEmpty() && !isAnyInEnvironment()) return; // Finding all settings opens every jar.
        List<Setting<?>> settings = all();
        List<String> names = settings.stream().map(Setting::name).toList();
        given.forEach((name, value) -> {
            if (!names.contains(name)) {
                throw new UsageException(
                        "there is no setting " + name + ". The settings are " + String.join(", ", names));
            }
            System.setProperty(name, value);
        });
        try {
            settings.forEach(Setting::get);
            Component.candidates(Launcher.class, Launcher.CHOICE);
            Component.candidates(TransportProvider.class, TransportProvider.CHOICE);
        } catch (HocketException invalid) {
            throw new UsageException(String.valueOf(invalid.getMessage()));
        }
    }

    /// Folders do not count, because any text will do for one.
    private static boolean isAnyInEnvironment() {
        Set<String> others = new HashSet<>(System.getenv().keySet());
        others.remove("HOCKET_BUILD");
        others.remove(Daemons.TMP.variable());
        others.remove(Daemons.CACHE.variable());
        for (String name : others) {
            if (name.startsWith("HOCKET_")) return true;
        }
        return false;
    }

    static List<String> asJvmOptions(Map<String, String> given) {
        if (given.isEmpty()) return List.of();
        List<String> options = new ArrayList<>();
        for (Setting<?> setting : Configurable.allSettings()) {
            if (given.containsKey(setting.name())) options.add("-D" + setting.name() + "=" + given.get(setting.name()));
        }
        return options;
    }
}
