package io.hocket.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.spawnd.Folders;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Overlaps
class LifetimeTest {
    @TempDir
    Path temp;

    /// A `--fresh` job keeps its files in [#temp].
    private Jobs inMode(boolean fresh, Jobs command) {
        return fresh ? command.fresh(true).env("HOCKET_TMP", temp.toString()) : command;
    }

    private Jobs job(boolean fresh, int ranks, String... steps) {
        return inMode(fresh, Jobs.of(ranks, Scripted.class, steps));
    }

    /// A terminal signals a whole process group, which holds the ranks only under `--fresh`.
    @ParameterizedTest
    @CsvSource({
        "INT, 130, false, false",
        "TERM, 143, false, false",
        "HUP, 129, false, false",
        "INT, 130, true, true",
        "TERM, 143, true, false",
        "HUP, 129, true, true"
    })
    void aSignalEndsEverythingQuietly(String signal, int status, boolean fresh, boolean wholeGroup) {
        // A shell's background job and nohup both pass on ignored signals, which a JVM leaves ignored.
        Jobs command = Jobs.command(
                "env",
                "--default-signal",
                Jobs.SCRIPT.toString(),
                "run",
                "-n",
                "2",
                "-cp",
                Jobs.classPathOf(Scripted.class),
                Scripted.class.getName(),
                "hook",
                "join",
                "ready",
                "hang");
        try (RunningJob job = inMode(fresh, command).start()) {
            List<ProcessHandle> ranks = job.awaitProcesses("ready", 2);
            List<ProcessHandle> targets = new ArrayList<>(wholeGroup ? ranks : List.of());
            targets.add(job.launcher());
            job.signal(signal, targets);
            JobResult result = job.await().assertFailure(status);
            assertThat(result.stderr()).isEmpty();
            assertThat(result.lines()).filteredOn("hook ran"::equals).hasSize(2);
            assertThat(ranks).hasSize(2).noneMatch(RunningJob::isRunning);
            assertThat(temp).isEmptyDirectory();
        }
    }

    @Test
    void stuckRanksAndTheirChildrenAreKilled() {
        try (RunningJob job =
                job(false, 2, "stuck-hook", "child", "ready", "hang").start()) {
            List<ProcessHandle> all = new ArrayList<>(job.awaitProcesses("ready", 2));
            all.addAll(job.awaitProcesses("child", 2));
            job.signal("STOP", all.subList(0, 1));
            job.launcher().destroy();
            job.await().assertFailure(143);
            assertThat(all).hasSize(4);
            job.awaitEndOf(all);
        }
    }

    @Test
    void freshRanksOutliveAKilledLauncherOnlyBrieflyAndTheNextJobSweeps() {
        try (RunningJob job = job(true, 2, "stuck-hook", "ready", "hang").start()) {
            List<ProcessHandle> ranks = job.awaitProcesses("ready", 2);
            job.launcher().destroyForcibly();
            job.awaitEndOf(ranks);
        }
        assertThat(temp).isNotEmptyDirectory();
        job(true, 1).run().assertSuccess();
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void aLiveFreshJobsFolderIsPrivateAndIsNotSwept() throws IOException {
        try (RunningJob job = job(true, 1, "ready", "read").start()) {
            job.awaitLines("ready", 1);
            job(true, 1).run().assertSuccess();
            List<Path> folders = Folders.list(temp);
            assertThat(folders).hasSize(1);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folders.getFirst())))
                    .isEqualTo("rwx------");
            job.endInput("");
            job.await().assertSuccess();
        }
        assertThat(temp).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRanksChildDoesNotHoldUpTheEnd(boolean fresh) {
        try (RunningJob job = job(fresh, 1, "child", "sleep=200").start()) {
            ProcessHandle child = job.awaitProcesses("child", 1).getFirst();
            JobResult result = job.await();
            boolean outlived = RunningJob.isRunning(child);
            child.destroyForcibly();
            result.assertSuccess();
            assertThat(outlived).isTrue();
        }
    }

    @Test
    void aRanksChildJvmIsAWorldOfItsOwn() {
        JobResult result = Scripted.job("join leave", "join launcher child-jvm name leave")
                .run()
                .assertSuccess();
        assertThat(result.lines()).containsExactly("hocket", "singleton", "0/1", "1/2");
    }

    @Test
    void aLoneJvmMayJoinAgain() {
        Jobs lone = Jobs.hocket(
                "java",
                "-cp",
                Jobs.classPathOf(Scripted.class),
                Scripted.class.getName(),
                "join",
                "leave",
                "join",
                "name");
        assertThat(lone.run().assertSuccess().lines()).containsExactly("0/1");
    }

    @ParameterizedTest
    @CsvSource({"-XX:MaxRAM=24g, 4700, 4920", "-XX:MaxRAM=200m, 36, 42", "-Xmx100m, 90, 100"})
    void aRankOfASmallJobGetsAFifthOfTheMemoryUnlessTheUserSaysOtherwise(String option, long minMiB, long maxMiB) {
        assertThat(job(true, 2, "heap").options(option).run().assertSuccess().lines())
                .hasSize(2)
                .allSatisfy(bytes -> assertThat(Long.parseLong(bytes) >> 20).isBetween(minMiB, maxMiB));
    }
}
