package io.hocket.spawnd;

import io.hocket.core.Configurable;
import io.hocket.core.Setting;
import java.util.List;

/// Lists the supervisor's settings.
public final class SpawndSettings implements Configurable {
    @Override
    public List<Setting<?>> settings() {
        return List.of(JobFolder.PARENT);
    }
}
