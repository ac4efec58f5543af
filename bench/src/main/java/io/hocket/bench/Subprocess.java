package io.hocket.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.function.Consumer;

/// Runs a command that must not outlive this process.
final class Subprocess {
    private Subprocess() {}

    /// Gives each line of the command's output to `reader`, and returns its exit status.
    static int readLines(List<String> command, Consumer<String> reader) throws IOException, InterruptedException {
        Process process =
                new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process)));
        process.getOutputStream().close();
        try (BufferedReader output = process.inputReader()) {
            output.lines().forEach(reader);
            return process.waitFor();
        }
    }

    private static void stop(Process process) {
        if (!process.isAlive()) return;
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroy();
        descendants.forEach(ProcessHandle::destroy);
    }
}
