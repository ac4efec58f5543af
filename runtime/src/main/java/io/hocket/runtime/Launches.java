package io.hocket.runtime;

import io.hocket.Launch;
import io.hocket.core.Configurable;
import io.hocket.core.Setting;
import io.hocket.runtime.launch.Membership;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.ProcFiles;
import io.hocket.spawnd.client.Program;
import io.hocket.spawnd.client.TaskOptions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Fills in what a [Launch] inherits from this process.
final class Launches {
    private Launches() {}

    static Program programOf(Launch launch, Membership membership) throws IOException {
        List<String> classPath = new ArrayList<>();
        for (Path entry : launch.classPath())
            classPath.add(entry.toAbsolutePath().toString());
        classPath.addAll(Installation.currentModules());
        for (String entry : Installation.currentClassPath()) {
            classPath.add(launch.folder().isPresent() ? new File(entry).getAbsolutePath() : entry);
        }
        List<String> options = new ArrayList<>();
        for (Setting<?> setting : Configurable.allSettings()) {
            String value = System.getProperty(setting.name());
            if (value != null
                    && launch.jvmOptions().stream().noneMatch(own -> own.startsWith("-D" + setting.name() + "=")))
                options.add("-D" + setting.name() + "=" + value);
        }
        options.addAll(0, launch.jvmOptions());
        return new Program(
                launch.ranks(),
                options,
                classPath,
                launch.mainClass(),
                launch.args(),
                membership.environment().with(launch.env()),
                launch.folder()
                        .map(folder -> folder.toAbsolutePath().toString())
                        .orElseGet(() -> ProcFiles.own("cwd")),
                TaskOptions.onHosts(launch.hosts()));
    }
}
