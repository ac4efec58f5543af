package io.hocket.core;

import java.util.List;
import java.util.ServiceLoader;

/// Lists a module's settings. Each module that has some provides this service.
public interface Configurable {
    List<Setting<?>> settings();

    /// Returns the settings of every module on the class path.
    static List<Setting<?>> allSettings() {
        return ServiceLoader.load(Configurable.class, Configurable.class.getClassLoader()).stream()
                .flatMap(module -> module.get().settings().stream())
                .toList();
    }
}
