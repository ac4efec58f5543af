package io.hocket.spawnd.hosts;

import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.AotCache;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JvmFlags;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// What the launcher tells every daemon, so that all hosts agree.
///
/// @param script the line for the shell that becomes a daemon
/// @param settings the values of the daemon's settings, by name
/// @param merged whether output and errors lead to the same place
/// @param classes the compiled source programs: for each folder, the files in it
public record Setup(
        List<String> hosts,
        LaunchAgent agent,
        String script,
        Map<String, String> settings,
        boolean merged,
        Map<String, Map<String, byte[]>> classes) {
    /// What the shell prints first.
    static final String REACHED = "hocket shell";

    /// Returns the [#script] that runs `main`, or names the file that the host lacks.
    public static String scriptFor(Installation installation, Class<?> main) throws IOException {
        List<String> files = new ArrayList<>(List.of(installation.java()));
        files.addAll(installation.classPath());
        List<String> command = new ArrayList<>(List.of("env"));
        // The locale decides which file names a JVM can spell.
        for (String name : List.of("LANG", "LC_CTYPE", "LC_ALL"))
            command.add(name + "=" + System.getenv().getOrDefault(name, ""));
        command.add(installation.java());
        command.addAll(List.of(
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xms16m"));
        command.addAll(JvmFlags.required());
        command.addAll(AotCache.of(installation, Path.of(Daemons.CACHE.get())).jvmOptions());
        command.addAll(List.of("-cp", installation.joinedClassPath(), main.getName()));
        return """
                echo %s; for file in %s; do [ -e "$file" ] || { echo "there is no file $file. \
                Every host needs Hocket and the JDK where the launcher has them" >&2; exit 1; }; done; exec %s
                """.formatted(REACHED, quoted(files), quoted(command));
    }

    private static String quoted(List<String> words) {
        return words.stream().map(LaunchAgent::quote).collect(Collectors.joining(" "));
    }

    byte[] toBytes() {
        Fields.Writer out = new Fields.Writer()
                .putTexts(hosts)
                .putText(agent.kind().name())
                .putText(agent.detail())
                .putText(script);
        out.putInt(settings.size());
        settings.forEach((name, value) -> out.putText(name).putText(value));
        out.putFlag(merged).putInt(classes.size());
        classes.forEach((folder, files) -> {
            out.putText(folder).putInt(files.size());
            files.forEach((name, content) -> out.putText(name).putBytes(content));
        });
        return out.toBytes();
    }

    public static Setup read(Fields.Reader in) {
        return new Setup(
                in.getTexts(),
                new LaunchAgent(LaunchAgent.Kind.valueOf(in.getText()), in.getText()),
                in.getText(),
                readMap(in, in::getText),
                in.getFlag(),
                readMap(in, () -> readMap(in, in::getBytes)));
    }

    private static <T> Map<String, T> readMap(Fields.Reader in, Supplier<T> value) {
        Map<String, T> map = new LinkedHashMap<>();
        for (int left = in.getCount(); left > 0; left--) map.put(in.getText(), value.get());
        return map;
    }
}
