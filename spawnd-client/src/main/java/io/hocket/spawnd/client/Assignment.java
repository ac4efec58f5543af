package io.hocket.spawnd.client;

import java.nio.file.Path;
import java.util.List;

/// A process's place in a job. It travels as program arguments, because a JVM that the rank starts inherits the
/// environment and often copies the system properties, and must not take itself for the rank.
///
/// @param socket where the supervisor listens for [Report]s
/// @param controlFolder the folder of this host's control driver
public record Assignment(Path socket, Path controlFolder, long job, int rank, int size) {
    public static final int ARGUMENT_COUNT = 5;

    public List<String> toArguments() {
        return List.of(
                socket.toString(),
                controlFolder.toString(),
                Long.toHexString(job),
                Integer.toString(rank),
                Integer.toString(size));
    }

    /// Reads the first [#ARGUMENT_COUNT] arguments.
    public static Assignment fromArguments(String[] arguments) {
        return new Assignment(
                Path.of(arguments[0]),
                Path.of(arguments[1]),
                Long.parseUnsignedLong(arguments[2], 16),
                Integer.parseInt(arguments[3]),
                Integer.parseInt(arguments[4]));
    }
}
