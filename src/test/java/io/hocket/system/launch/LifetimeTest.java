package io.hocket.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifetimeTest {
    @TempDir
    Path temp;

    private Jobs job(int ranks, String... steps) {
        return Jobs.of(ranks, Scripted.class, steps).options("-Dhocket.tmp=" + temp);
    }

    @ParameterizedTest
    @CsvSource({"INT, 130, false", "INT, 130, true", "TERM, 143, false", "HUP, 129, true"})
    void aSignalEndsEverythingQuietly(String signal, int status, boolean wholeGroup) {
        // A shell's background job and nohup both pass on ignored signals, which a JVM leaves ignored.
        Jobs command = Jobs.command(
                "env",
                "--default-signal",
                Jobs.SCRIPT.toString(),
                "run",
                "-n",
                "2",
                "-Dhocket.tmp=" + temp,
                "-cp",
                Jobs.classPathOf(Scripted.class),
                Scripted.class.getName(),
                "hook",
                "join",
                "ready",
                "hang");
        try (RunningJob job = command.start()) {
            job.awaitLines("ready", 2);
            List<ProcessHandle> ranks = job.descendants();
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
        try (RunningJob job = job(2, "stuck-hook", "child", "ready", "hang").start()) {
            job.awaitLines("ready", 2);
            List<ProcessHandle> all = job.descendants();
            job.signal("STOP", job.launcher().children().limit(1).toList());
            job.launcher().destroy();
            job.await().assertFailure(143);
            assertThat(all).hasSize(4);
            job.awaitThat("all to end", () -> all.stream().noneMatch(RunningJob::isRunning));
        }
    }

    @Test
    void ranksOutliveAKilledLauncherOnlyBrieflyAndTheNextJobSweeps() {
        try (RunningJob job = job(2, "stuck-hook", "ready", "hang").start()) {
            job.awaitLines("ready", 2);
            List<ProcessHandle> ranks = job.descendants();
            job.launcher().destroyForcibly();
            job.awaitThat("the ranks to end", () -> ranks.stream().noneMatch(RunningJob::isRunning));
        }
        assertThat(temp).isNotEmptyDirectory();
        job(1).run().assertSuccess();
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void aLiveJobsFolderIsPrivateAndIsNotSwept() throws IOException {
        try (RunningJob job = job(1, "ready", "read").start()) {
            job.awaitLines("ready", 1);
            job(1).run().assertSuccess();
            Path[] folders =
                    List.of(temp.toFile().list()).stream().map(temp::resolve).toArray(Path[]::new);
            assertThat(folders).hasSize(1);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folders[0])))
                    .isEqualTo("rwx------");
            job.endInput("");
            job.await().assertSuccess();
        }
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void aRanksChildDoesNotHoldUpTheEnd() {
        JobResult result = job(1, "child", "sleep=200").run();
        ProcessHandle child = ProcessHandle.of(
                        Long.parseLong(result.stdout().strip().substring("child ".length())))
                .orElseThrow();
        boolean outlived = RunningJob.isRunning(child);
        child.destroyForcibly();
        result.assertSuccess();
        assertThat(outlived).isTrue();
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

    @Test
    void sixtyFourRanksRunAndTheirHeapsFitTheHost() {
        List<String> lines =
                job(64, "join", "name", "heap", "leave").run().assertSuccess().lines();
        assertThat(lines)
                .containsAll(
                        IntStream.range(0, 64).mapToObj(rank -> rank + "/64").toList());
        long heaps = lines.stream()
                .filter(line -> !line.contains("/"))
                .mapToLong(Long::parseLong)
                .sum();
        var host = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        assertThat(heaps).isBetween(host.getTotalMemorySize() / 2, host.getTotalMemorySize());
    }

    @ParameterizedTest
    @CsvSource({"-XX:MaxRAM=24g, 8000, 12288", "-XX:MaxRAM=200m, 40, 100", "-Xmx100m, 90, 100"})
    void twoRanksShareTheMemoryUnlessTheUserSaysOtherwise(String option, long minMiB, long maxMiB) {
        assertThat(job(2, "heap").options(option).run().assertSuccess().lines())
                .hasSize(2)
                .allSatisfy(bytes -> assertThat(Long.parseLong(bytes) >> 20).isBetween(minMiB, maxMiB));
    }
}
