package io.hocket.spawnd.client;

import java.util.List;

/// One program of a job, and how many ranks run it.
///
/// @param jvmOptions the user's options, which override Hocket's
/// @param classPath the program's own entries, without Hocket's and without wildcards
public record Program(
        int ranks, List<String> jvmOptions, List<String> classPath, String mainClass, List<String> arguments) {
    public Program {
        jvmOptions = List.copyOf(jvmOptions);
        classPath = List.copyOf(classPath);
        arguments = List.copyOf(arguments);
    }
}
