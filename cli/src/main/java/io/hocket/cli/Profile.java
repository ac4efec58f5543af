package io.hocket.cli;

import io.hocket.spawnd.client.DaemonAddress;
import io.hocket.spawnd.client.Fingerprint;
import io.hocket.spawnd.client.Installation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Stands for all that decides whether a command's settings are valid, and which daemon it reaches. So where a JVM has
/// gone, a script with the same profile may follow without working either out.
final class Profile {
    private static final List<String> VARIABLES = List.of(
            "HOCKET_",
            "HOME=",
            "XDG_CACHE_HOME=",
            "LANG",
            "LC_",
            "LOCPATH=",
            "JAVA_TOOL_",
            "JDK_JAVA_",
            "_JAVA_",
            "SLURM_");

    private Profile() {}

    /// @param settings those on the command line
    /// @param classPath the command's
    static String of(Caller caller, Map<String, String> settings, List<String> classPath) throws IOException {
        List<String> words = new ArrayList<>(DaemonAddress.inheritedFrom(caller.process()));
        Map<String, String> named =
                new TreeMap<>(caller.environment().only(VARIABLES).variables());
        named.putAll(settings);
        for (Map.Entry<String, String> entry : named.entrySet()) {
            words.add(entry.getKey());
            words.add(entry.getValue());
        }
        words.add(Installation.of(classPath).stamp());
        return Fingerprint.of(words);
    }
}
