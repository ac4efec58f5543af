package io.hocket.core;

import io.hocket.HocketException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// One of several ways to do a job, such as a transport or a launcher. The usable one with the highest priority
/// is chosen, unless a setting names others.
public interface Component {
    /// The setting's value that leaves the choice to priority.
    String AUTOMATIC = "auto";

    String name();

    int priority();

    /// Returns the components of a kind that are on the class path, highest priority first.
    static <C extends Component> List<C> installed(Class<C> kind) {
        List<C> found = new ArrayList<>(Services.of(kind));
        found.sort(Comparator.comparingInt(Component::priority).reversed());
        return found;
    }

    /// Returns the components to try, in order: those that `choice` names, separated by commas, or else all.
    static <C extends Component> List<C> candidates(Class<C> kind, Setting<String> choice) {
        List<C> installed = installed(kind);
        String names = choice.get();
        if (names.equalsIgnoreCase(AUTOMATIC)) return installed;
        List<C> chosen = new ArrayList<>();
        for (String name : names.split(",", -1)) {
            chosen.add(installed.stream()
                    .filter(component -> component.name().equalsIgnoreCase(name.strip()))
                    .findFirst()
                    .orElseThrow(() -> new HocketException("the setting %s names \"%s\", but the choices are %s and %s"
                            .formatted(
                                    choice.name(),
                                    name.strip(),
                                    installed.stream().map(Component::name).toList(),
                                    AUTOMATIC))));
        }
        return chosen;
    }
}
