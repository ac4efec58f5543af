package io.hocket.cli;

import io.hocket.core.Configurable;
import io.hocket.core.Setting;
import java.util.List;

/// Lists the command's own settings.
public final class CliSettings implements Configurable {
    @Override
    public List<Setting<?>> settings() {
        return List.of(SourceCache.FOLDER);
    }
}
