package io.hocket.cli;

import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.ProcFiles;
import java.io.IOException;
import java.nio.file.Path;

/// The process that runs a command: this JVM, or a script that the [CommandServer] acts for.
///
/// @param process its folder in `/proc`
/// @param folder what its relative paths start from; empty for this JVM, so that messages show them as they were given
record Caller(Path process, Environment environment, Path folder) {
    static Caller self() throws IOException {
        return new Caller(Path.of(ProcFiles.own("")), Environment.ofThisProcess(), Path.of(""));
    }

    boolean isSelf() {
        return !folder.isAbsolute();
    }
}
