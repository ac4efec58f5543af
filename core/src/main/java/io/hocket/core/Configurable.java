package io.hocket.core;

import java.util.List;

/// Lists a module's settings. Each module that has some provides this service.
public interface Configurable {
    List<Setting<?>> settings();

    /// Returns the settings of every module on the class path.
    static List<Setting<?>> allSettings() {
        return Services.of(Configurable.class).stream()
                .flatMap(module -> module.settings().stream())
                .toList();
    }
}
