package io.hocket.spawnd.client;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/// The options of this JVM that ranks need in order to run its code as it does.
public final class InheritedOptions {
    /// Leaves out whatever opens a port or writes a file, and modules of the program's, since ranks have a class path.
    private static final Pattern SHAREABLE = Pattern.compile(
            "-D(?!java\\.class\\.path|jdk\\.module|com\\.sun\\.management).*"
                    + "|-X(mx|ss|int|comp|batch|bootclasspath).*"
                    + "|-(ea|da|esa|dsa|enable|disable).*"
                    + "|--add-(opens|exports|modules)=(java|jdk)\\..*"
                    + "|--(enable-preview|sun-misc-|finalization).*"
                    + "|-XX:(?!.*(Print|Log|Trace|Record|AOT|Archive|Flags|AtExit|File)).*",
            Pattern.DOTALL);

    private InheritedOptions() {}

    /// Returns the options other than agents.
    public static List<String> ofThisJvm() {
        return unknownToRanks().stream()
                .filter(option -> SHAREABLE.matcher(option).matches())
                .toList();
    }

    public static List<String> agents() {
        return unknownToRanks().stream()
                .filter(option -> option.startsWith("-javaagent:"))
                .toList();
    }

    /// Ranks get Hocket's flags anyway, and read the same variables.
    private static List<String> unknownToRanks() {
        List<String> options =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        options.removeAll(JvmFlags.required());
        options.removeAll(JvmFlags.forManyJobs());
        for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"))
            options.removeAll(List.of(System.getenv().getOrDefault(variable, "").split("\\s+", -1)));
        return options;
    }
}
