package io.hocket.spawnd;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;

/// The standard streams of a job.
///
/// @param input what rank 0 reads
/// @param merged whether `out` and `err` lead to the same place, so that their lines could mix
public record Terminal(Redirect input, OutputStream out, OutputStream err, boolean merged) {
    public static Terminal ofThisProcess() throws IOException {
        return new Terminal(
                Redirect.INHERIT,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2")));
    }
}
