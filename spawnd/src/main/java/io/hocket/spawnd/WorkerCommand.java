package io.hocket.spawnd;

import io.hocket.runtime.worker.WorkerMain;
import io.hocket.spawnd.client.AotCache;
import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JvmFlags;
import io.hocket.spawnd.client.ProcFiles;
import io.hocket.spawnd.client.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Describes the processes of a daemon's workers. The user's options follow Hocket's, and so win.
final class WorkerCommand {
    /// Linux refuses a longer variable, and much more than that in all. The worker sets the rest itself.
    private static final int MAX_EXEC_BYTES = 128 * 1024 - 1;

    private final Installation installation;
    private final AotCache cache;
    private final Path socket;
    private final Path controlFolder;
    private final List<String> defaults = new ArrayList<>(JvmFlags.required());

    WorkerCommand(Installation installation, AotCache cache, Path socket, Path controlFolder) {
        this.installation = installation;
        this.cache = cache;
        this.socket = socket;
        this.controlFolder = controlFolder;
        defaults.add(JvmFlags.QUIET_WHEN_IDLE);
        if (offersHugePages()) defaults.add("-XX:+UseTransparentHugePages");
    }

    /// @param first the program that the JVM is started for, if any
    ProcessBuilder of(int id, JvmKind kind, @Nullable Program first) {
        Set<String> classPath = new LinkedHashSet<>();
        if (first != null && kind.use() == Assignment.Use.PLAIN) classPath.addAll(first.classPath());
        classPath.addAll(installation.classPath());
        List<String> command = new ArrayList<>(List.of(installation.java()));
        command.addAll(defaults);
        if (kind.isReusable()) command.addAll(JvmFlags.forManyJobs());
        if (kind.suitsAotCache()) command.addAll(cache.jvmOptions());
        command.addAll(kind.options());
        command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), WorkerMain.class.getName()));
        command.addAll(List.of(
                socket.toString(),
                Long.toString(ProcessHandle.current().pid()),
                controlFolder.toString(),
                Integer.toString(id)));
        // The client's own way to its folder also works for a name that this locale cannot spell.
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(
                        first != null ? new File(first.folder()) : kind.folder().toFile());
        setEnvironment(builder.environment(), kind.environment());
        return builder;
    }

    /// Entries that are already right are left alone, which keeps bytes that this locale cannot spell.
    private static void setEnvironment(Map<String, String> target, Environment environment) {
        Map<String, String> wanted = new HashMap<>();
        int bytes = 0;
        for (Map.Entry<String, String> raw : environment.variables().entrySet()) {
            int length = raw.getKey().length() + 1 + raw.getValue().length();
            if (bytes + length > MAX_EXEC_BYTES) continue;
            bytes += length;
            wanted.put(Environment.decode(raw.getKey()), Environment.decode(raw.getValue()));
        }
        target.entrySet().removeIf(entry -> !wanted.remove(entry.getKey(), entry.getValue()));
        target.putAll(wanted);
    }

    /// Huge pages spare a growing heap most of its page faults. The JVM warns if it is asked for them in vain.
    private static boolean offersHugePages() {
        try {
            return !ProcFiles.read("/sys/kernel/mm/transparent_hugepage/enabled")
                    .contains("[never]");
        } catch (IOException absent) {
            return false;
        }
    }
}
