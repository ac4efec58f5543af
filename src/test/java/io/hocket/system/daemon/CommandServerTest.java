package io.hocket.system.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.spawnd.Folders;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Commands that the daemon runs for the script, and those that it must leave to a JVM.
class CommandServerTest {
    /// One idle worker has no partner to warm up with, which spares the CPU.
    private static final PrivateDaemon DAEMON =
            new PrivateDaemon().set("IDLE_WORKERS", 1).set("MAX_WORKERS", 2);

    /// Shared, so that the tests share a worker.
    @TempDir
    static Path folder;

    /// Does as its arguments say. `launcher` prints the program of the process whose id is in `$LAUNCHER`.
    static final class Probe {
        static void main(String[] steps) throws Exception {
            for (String step : steps) {
                switch (step) {
                    case "launcher" ->
                        System.out.println(Files.readSymbolicLink(Path.of("/proc", System.getenv("LAUNCHER"), "exe"))
                                .getFileName());
                    case "pid" -> System.err.println(ProcessHandle.current().pid());
                    case "variables" -> System.out.println(new TreeMap<>(System.getenv()));
                    case "read" -> System.in.readAllBytes();
                    case "flood" -> {
                        while (true) System.out.println("x".repeat(1000));
                    }
                    default -> System.out.println(step);
                }
            }
        }
    }

    /// Describes a shell command, in which `probe` becomes a job of [Probe], and `hocket` any command.
    private static Jobs shell(String command) {
        String functions = """
                hocket() { export LAUNCHER=$BASHPID; exec "$0" "$@"; }
                probe() { hocket run $options -cp "$classes" "$main" "$@"; }
                classes=$1 main=$2
                """;
        return DAEMON.direct(Jobs.command(
                        "bash",
                        "-o",
                        "pipefail",
                        "-c",
                        functions + command,
                        Jobs.SCRIPT.toString(),
                        Jobs.classPathOf(Probe.class),
                        Probe.class.getName()))
                .in(folder);
    }

    private static List<String> linesOf(String command) {
        return shell(command).run().assertSuccess().lines();
    }

    private static List<Path> files(String pattern) throws IOException {
        return Folders.list(DAEMON.folder()).stream()
                .filter(file -> file.getFileName().toString().matches(pattern))
                .toList();
    }

    @BeforeEach
    void introduce() throws Exception {
        DAEMON.await("command without a JVM", () -> linesOf("probe launcher").equals(List.of("bash")));
    }

    @AfterEach
    void noCallLeavesAFile() throws IOException {
        assertThat(files("call-.*")).isEmpty();
    }

    @AfterAll
    static void stop() throws IOException {
        DAEMON.close();
    }

    @Test
    void argumentsAndVariablesArriveAsThroughAJvm() {
        String words = " 'a b' '' $'c\\nd' '*' '$(e)' @f variables launcher";
        List<String> lines =
                linesOf("cd .; export OLDPWD; (probe" + words + "); options=--fresh; (probe" + words + ")").stream()
                        .map(line -> line.replaceAll("LAUNCHER=\\d+", ""))
                        .toList();
        assertThat(lines).hasSize(18).startsWith("a b", "", "c", "d", "*", "$(e)", "@f");
        assertThat(lines.subList(0, 8)).isEqualTo(lines.subList(9, 17));
        assertThat(List.of(lines.get(8), lines.get(17))).containsExactly("bash", "java");
    }

    @Test
    void aJvmAndTheScriptShareAWorker() {
        // A setting that is new to the daemon takes a JVM once.
        JobResult result = shell("export HOCKET_LAUNCHER=auto; (probe launcher pid); probe launcher pid")
                .run();
        assertThat(result.assertFailure(0).lines()).containsExactly("java", "bash");
        assertThat(result.stderr().lines().distinct()).hasSize(1);
    }

    @Test
    void outputSharesTheShellsPositionInAFile() {
        assertThat(linesOf("{ echo 1; (probe launcher); echo 2; } >log; (probe 3) >>log; cat log"))
                .containsExactly("1", "bash", "2", "3");
    }

    @Test
    void aSourceIsFoundFromTheCallersFolderAndCompiledWhenItChanges() throws IOException {
        Files.writeString(folder.resolve("Own.java"), """
                void main() throws Exception {
                    IO.println("old " + Files.readSymbolicLink(Path.of("/proc", System.getenv("LAUNCHER"), "exe")).getFileName());
                }
                """);
        String run = "(hocket run -cp 'lib/*:.' Own.java);";
        assertThat(linesOf(run + run + "sed -i s/old/new/ Own.java;" + run))
                .containsExactly("old java", "old bash", "new java");
    }

    @Test
    void manyCallersAtOnceGetTheirOwnAnswers() {
        // The pool holds two, so some are sent back to a JVM after they were accepted.
        List<String> lines = linesOf("for i in 0 1 2 3; do (probe $i) >out$i & done; wait; cat out?");
        assertThat(lines).containsExactly("0", "1", "2", "3");
    }

    @Test
    void aJobForWhichThePoolHasNoRoomRunsOnceOnNewJvms() {
        assertThat(linesOf("options='-n 3'; probe launcher")).containsExactly("java", "java", "java");
    }

    @Test
    void aCallerThatDiffersIsLeftToAJvm() throws IOException {
        shell("HOCKET_SPAWND_TRACE=7 probe").run().assertFailure(2, "hocket.spawnd.trace");
        assertThat(linesOf("umask 0137; probe launcher")).containsExactly("java");
        assertThat(DAEMON.sockets()).hasSize(2);
        assertThat(linesOf("(probe launcher); umask 0137; probe launcher")).containsExactly("bash", "bash");
        DAEMON.spawnd("stop").assertSuccess();
        assertThat(files(".*commands")).isEmpty();
    }

    @Test
    void aFolderThatOthersCanEnterIsRefused() throws IOException {
        Path own = DAEMON.folder();
        Files.setPosixFilePermissions(own, PosixFilePermissions.fromString("rwxr-xr-x"));
        JobResult result = shell("probe").run();
        Files.setPosixFilePermissions(own, PosixFilePermissions.fromString("rwx------"));
        result.assertFailure(1, "mode 0700");
    }

    @Test
    void aFrozenDaemonIsGivenUpAndDoesNotRunTheJobLater() throws Exception {
        String freeze = """
                kill -STOP $DAEMON
                { while [[ -p $HOCKET_TMP/hocket-$EUID/$DAEMON.commands ]]; do sleep 0.02; done; kill -CONT $DAEMON; } &
                probe launcher
                """;
        assertThat(linesOf("DAEMON=" + DAEMON.process().pid() + "; " + freeze)).containsExactly("java");
        assertThat(linesOf("probe launcher")).containsExactly("bash");
    }

    @Test
    void aKilledDaemonIsReportedAndItsDoorbellPassedOver() throws Exception {
        try (RunningJob job = shell("probe launcher read").start()) {
            job.awaitLines("bash", 1);
            DAEMON.process().destroyForcibly();
            job.await().assertFailure(1, "hocket: the daemon has ended");
        }
        assertThat(linesOf("probe launcher")).containsExactly("java");
        assertThat(files(".*commands")).hasSize(1);
    }

    @Test
    void aStoppedDaemonSaysSo() {
        try (RunningJob job = shell("probe launcher read").start()) {
            job.awaitLines("bash", 1);
            DAEMON.spawnd("stop").assertSuccess();
            job.await().assertFailure(1, "hocket: the daemon was stopped");
        }
    }

    @Test
    void aKilledScriptEndsItsJobThoughNobodyReadsTheOutput() throws IOException {
        try (RunningJob job = shell("mkfifo full; probe pid flood 1<>full").start()) {
            job.awaitThat("the rank", () -> job.stderr().endsWith("\n"));
            ProcessHandle rank =
                    ProcessHandle.of(Long.parseLong(job.stderr().strip())).orElseThrow();
            assertThat(job.descendants()).isNotEmpty();
            job.launcher().destroyForcibly();
            job.awaitEndOf(List.of(rank));
        }
    }

    @Test
    void aSignalToTheWholeGroupEndsTheJobQuietly() {
        try (RunningJob job = shell("probe launcher read").start()) {
            job.awaitLines("bash", 1);
            List<ProcessHandle> all = new ArrayList<>(job.descendants());
            all.add(job.launcher());
            job.signal("TERM", all);
            assertThat(job.await().assertFailure(143).stderr()).isEmpty();
            assertThat(all).noneMatch(RunningJob::isRunning);
        }
    }
}
