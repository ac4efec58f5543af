package io.hocket.spawnd;

import io.hocket.runtime.launch.RankMain;
import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.JvmFlags;
import io.hocket.spawnd.client.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Makes the command lines of a job's JVMs. The user's options follow Hocket's, and so win.
final class RankCommand {
    /// The rest of the host's memory is left for what is not heap.
    private static final double ALL_HEAPS_PERCENT = 75;

    private static final double ONE_HEAP_PERCENT = 50;
    private static final double JVM_INITIAL_HEAP_PERCENT = 1.5625;

    private final JobSpec job;
    private final List<String> defaults = new ArrayList<>(JvmFlags.required());

    RankCommand(JobSpec job) {
        this.job = job;
        if (offersHugePages()) defaults.add("-XX:+UseTransparentHugePages");
        if (!environmentSizesHeap()) defaults.addAll(heapFlags(job.size()));
    }

    List<String> of(Program program, Assignment assignment) {
        List<String> classPath = new ArrayList<>(program.classPath());
        classPath.addAll(job.hocketClassPath());
        List<String> command = new ArrayList<>();
        command.add(job.javaHome().resolve("bin/java").toString());
        command.addAll(defaults);
        command.addAll(program.jvmOptions());
        command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), RankMain.class.getName()));
        command.addAll(assignment.toArguments());
        command.add(program.mainClass());
        command.addAll(program.arguments());
        return command;
    }

    /// Percentages respect a container's limit, and yield to -Xmx and -Xms. The JVM uses `MinRAMPercentage` in place
    /// of `MaxRAMPercentage` when the heap would be small.
    private static List<String> heapFlags(int ranks) {
        double percent = Math.min(ONE_HEAP_PERCENT, ALL_HEAPS_PERCENT / ranks);
        return List.of(
                "-XX:MaxRAMPercentage=" + percent,
                "-XX:MinRAMPercentage=" + percent,
                "-XX:InitialRAMPercentage=" + Math.min(JVM_INITIAL_HEAP_PERCENT, percent / 4));
    }

    /// Huge pages spare a growing heap most of its page faults. The JVM warns if it is asked for them in vain.
    private static boolean offersHugePages() {
        try {
            return !Files.readString(Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
                    .contains("[never]");
        } catch (IOException absent) {
            return false;
        }
    }

    /// The JVM reads these variables before its command line, so Hocket's flags would override them.
    private static boolean environmentSizesHeap() {
        return Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")
                .anyMatch(name -> System.getenv().getOrDefault(name, "").contains("RAMPercentage"));
    }
}
