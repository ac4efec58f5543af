package io.hocket.system;

import io.hocket.spawnd.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Runs jobs, and other commands, through the real `hocket` script on the build that is being tested.
///
/// ```java
/// Jobs.run(4, Ring.class).assertSuccess();
/// Jobs.of(2, Echo.class, "argument").options("-Xmx64m").stdin("text").timeout(Duration.ofSeconds(20)).run();
/// try (RunningJob job = Jobs.of(2, Waits.class).start()) { job.awaitLines("ready", 2); ... }
/// Jobs.hocket("run", "-n", "4", "examples/Heat.java").run();
/// ```
public final class Jobs {
    /// The root of the checkout, where commands run unless told otherwise.
    public static final Path ROOT = Path.of(System.getProperty("project.root")).normalize();

    public static final Path SCRIPT = ROOT.resolve("hocket");

    /// The `hocket.tmp` of all tests that name no other, so that they share a daemon that is not the user's.
    public static final Path TMP = newTmp();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Jobs::stopSharedDaemon));
        hocket("aot").timeout(Duration.ofMinutes(5)).run().assertSuccess();
    }

    private final List<String> head;
    private final List<String> tail;
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "HOCKET_BUILD",
            "never",
            "HOCKET_TMP",
            TMP.toString(),
            "HOCKET_SPAWND_IDLE_SECONDS",
            "120",
            "HOCKET_CACHE",
            ROOT.resolve("src/test/target/cache").toString(),
            "JAVA_HOME",
            System.getProperty("java.home")));
    private Path folder = ROOT;
    private String stdin = "";
    private boolean fresh;
    private Duration timeout = Duration.ofSeconds(90);

    private Jobs(List<String> head, List<String> tail) {
        this.head = new ArrayList<>(head);
        this.tail = tail;
    }

    /// Runs `main` on `ranks` ranks, to its end.
    public static JobResult run(int ranks, Class<?> main, String... arguments) {
        return of(ranks, main, arguments).run();
    }

    /// Describes a job that runs `main` on `ranks` ranks.
    public static Jobs of(int ranks, Class<?> main, String... arguments) {
        List<String> program = new ArrayList<>(List.of("-cp", classPathOf(main), main.getName()));
        program.addAll(List.of(arguments));
        return new Jobs(List.of(SCRIPT.toString(), "run", "-n", Integer.toString(ranks)), program);
    }

    /// Describes any call of the script.
    public static Jobs hocket(String... arguments) {
        return new Jobs(List.of(SCRIPT.toString()), List.of(arguments));
    }

    /// Describes any command, such as a shell that calls [#SCRIPT].
    public static Jobs command(String... words) {
        return new Jobs(List.of(), List.of(words));
    }

    /// Returns where `main` was loaded from, and AssertJ, so that ranks can assert.
    public static String classPathOf(Class<?> main) {
        return locationOf(main) + ":" + locationOf(org.assertj.core.api.Assertions.class);
    }

    /// Adds JVM options or settings to a job made by [#of].
    public Jobs options(String... options) {
        head.addAll(List.of(options));
        return this;
    }

    /// Chooses between `--fresh` and the daemon, for a command that has the word `run`.
    public Jobs fresh(boolean newJvms) {
        fresh = newJvms;
        return this;
    }

    public Jobs env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public Jobs in(Path workingFolder) {
        folder = workingFolder;
        return this;
    }

    /// Sets what [#run] gives as standard input.
    public Jobs stdin(String text) {
        stdin = text;
        return this;
    }

    /// Sets the time from the start after which the command is killed and the test fails.
    public Jobs timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    public JobResult run() {
        try (RunningJob job = start()) {
            job.endInput(stdin);
            return job.await();
        }
    }

    /// Starts the command with its standard input open.
    public RunningJob start() {
        List<String> command = new ArrayList<>(head);
        command.addAll(tail);
        if (fresh) command.add(command.indexOf("run") + 1, "--fresh");
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().putAll(environment);
        return new RunningJob(builder, timeout);
    }

    private static Path newTmp() {
        try {
            return Files.createTempDirectory("hocket-test-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void stopSharedDaemon() {
        hocket("spawnd", "stop").run().assertSuccess();
        try {
            Folders.delete(TMP);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path locationOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
