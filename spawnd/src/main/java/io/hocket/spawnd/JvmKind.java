package io.hocket.spawnd;

import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/// All that a JVM is started with and cannot change. Workers of one kind can stand in for each other.
///
/// @param options the heap's share of the memory, and then the user's options
/// @param environment for a JVM that is reused, only the variables that it or the C library reads at its start
/// @param folderIdentity tells the working folder from a later one of the same name
record JvmKind(Assignment.Use use, List<String> options, Environment environment, Path folder, Object folderIdentity) {
    static final String TRAINING_OPTION = "-XX:AOTCacheOutput=";

    /// The rest of the host's memory is left for what is not heap.
    private static final double ALL_HEAPS_PERCENT = 80;

    private static final int FEWEST_SHARES = 4;
    private static final double JVM_INITIAL_HEAP_PERCENT = 1.5625;

    private static final List<String> OPTION_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS=", "JDK_JAVA_OPTIONS=", "_JAVA_OPTIONS=");
    private static final List<String> START_VARIABLES = List.of(
            "JAVA_",
            "JDK_",
            "_JAVA_",
            "LD_",
            "GLIBC_",
            "MALLOC_",
            "LANG",
            "LC_",
            "LOCPATH=",
            "TZ",
            "PATH=",
            "HOME=",
            "XDG_CACHE_HOME=",
            "DISPLAY=");

    /// Options that neither load the user's code before `main`, nor show or record the life of the JVM.
    private static final Pattern PLAIN_OPTION = Pattern.compile(
            "-D(?!java\\.system\\.class\\.loader|com\\.sun\\.management|java\\.class\\.path).*"
                    + "|-X(mx|ms|mn|ss|batch|int|comp|mixed).*"
                    + "|-(ea|da|esa|dsa|enable|disable|server).*"
                    + "|--(add-opens|add-exports|add-reads|enable-|illegal-native-access|sun-misc-|finalization).*"
                    + "|-XX:(?!.*(Print|Log|Trace|Record|AOT|Archive|Flags|AtExit|OptionsFile)).*",
            Pattern.DOTALL);

    /// @param reuse whether the daemon keeps workers at all
    static JvmKind of(Program program, int jobSize, boolean reuse) throws IOException {
        String fromEnvironment = program.environment().only(OPTION_VARIABLES).block();
        List<String> options = new ArrayList<>();
        // The JVM reads those variables before its command line, so Hocket's flags would override them.
        if (!fromEnvironment.contains("RAMPercentage")) options.addAll(heapFlags(jobSize));
        options.addAll(program.jvmOptions());
        Assignment.Use use = useOf(
                program.jvmOptions(), fromEnvironment, reuse && !program.tasks().needsNewProcess());
        Environment environment =
                use == Assignment.Use.REUSE ? program.environment().only(START_VARIABLES) : program.environment();
        if (program.tasks()
                .isCommand()) { // The JVM only prepares the process, and then gives the command its variables.
            use = Assignment.Use.ONCE;
            options = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xms8m", "-Xmx128m");
            environment = program.environment().only(List.of("LANG", "LC_", "LOCPATH="));
        }
        Path given = Path.of(program.folder());
        try {
            BasicFileAttributes folder = Files.readAttributes(given, BasicFileAttributes.class);
            if (!folder.isDirectory()) throw new NotDirectoryException(program.folder());
            return new JvmKind(use, options, environment, given.toRealPath(), folder.fileKey());
        } catch (IOException e) {
            throw new IOException("there is no folder " + given + " to work in", e);
        }
    }

    private static Assignment.Use useOf(List<String> options, String fromEnvironment, boolean reuse) {
        List<String> all = new ArrayList<>(options);
        if (!fromEnvironment.isEmpty()) {
            for (String value : new Environment(fromEnvironment).variables().values())
                all.addAll(List.of(value.strip().split("\\s+")));
        }
        for (String option : all) {
            if (option.startsWith(TRAINING_OPTION)) return Assignment.Use.ONCE;
            if (!option.isEmpty() && !PLAIN_OPTION.matcher(option).matches()) return Assignment.Use.PLAIN;
        }
        return reuse ? Assignment.Use.REUSE : Assignment.Use.ONCE;
    }

    /// Shares are powers of two, so that jobs of near sizes use the same workers. Percentages respect a container's
    /// limit, and yield to -Xmx and -Xms. The JVM uses `MinRAMPercentage` when the heap would be small.
    private static List<String> heapFlags(int ranks) {
        double percent = ALL_HEAPS_PERCENT / Math.max(FEWEST_SHARES, Integer.highestOneBit(2 * ranks - 1));
        return List.of(
                "-XX:MaxRAMPercentage=" + percent,
                "-XX:MinRAMPercentage=" + percent,
                "-XX:InitialRAMPercentage=" + Math.min(JVM_INITIAL_HEAP_PERCENT, percent / 4));
    }

    boolean isReusable() {
        return use == Assignment.Use.REUSE;
    }

    /// Returns whether the AOT cache may suit this JVM. One that it does not would lose the JDK's own archive.
    boolean suitsAotCache() {
        if (use == Assignment.Use.PLAIN) return false;
        for (String option : options) {
            if (option.startsWith("--")
                    || option.startsWith(TRAINING_OPTION)
                    || option.contains("ZGC")
                    || option.contains("Compressed")
                    || option.contains("Compact")) return false;
        }
        return true;
    }

    /// Returns what a user would recognise the kind by.
    String describe() {
        List<String> words = new ArrayList<>(options);
        words.removeIf(option -> option.contains("RAMPercentage"));
        words.addFirst(folder.toString());
        return String.join(" ", words);
    }
}
