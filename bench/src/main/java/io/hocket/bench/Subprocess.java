package io.hocket.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/// Runs a command that must not outlive this process.
final class Subprocess {
    private Subprocess() {}

    /// Gives each line of the command's output to `reader`, and returns its exit status.
    static int readLines(List<String> command, Map<String, String> environment, Consumer<String> reader)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
        builder.environment().putAll(environment);
        Process process = builder.start();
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
