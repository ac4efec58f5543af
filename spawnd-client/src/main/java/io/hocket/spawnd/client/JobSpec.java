package io.hocket.spawnd.client;

import java.nio.file.Path;
import java.util.List;

/// What to run as one world. Ranks are numbered through the programs in order.
///
/// @param javaHome the JDK that runs the ranks
/// @param hocketClassPath Hocket's runtime and what it depends on
public record JobSpec(Path javaHome, List<String> hocketClassPath, List<Program> programs) {
    /// The most ranks that one host runs for one job.
    public static final int MAX_RANKS = 1024;

    public JobSpec {
        hocketClassPath = List.copyOf(hocketClassPath);
        programs = List.copyOf(programs);
    }

    public int size() {
        return programs.stream().mapToInt(Program::ranks).sum();
    }
}
