package io.hocket.runtime.launch;

import io.hocket.core.Component;
import io.hocket.core.Setting;

/// Start-up under one kind of launcher.
public interface Launcher extends Component {
    Setting<String> CHOICE =
            Setting.text("hocket.launcher", AUTOMATIC, "The launchers to try, in order, separated by commas");

    /// Returns whether this kind of launcher started the process.
    boolean isPresent();

    /// Takes this process's place in its job.
    Membership join();
}
