package io.hocket.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.spawnd.client.ProcFiles;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import io.hocket.system.launch.Scripted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// `hocket run` on the first of three hosts, with real ssh to the others.
class HostsTest {
    private static final String SCRIPTED = Scripted.class.getName();
    private static final String CLASS_PATH = Jobs.classPathOf(Scripted.class);

    private static TestCluster cluster;
    private static TestSsh ssh;

    @BeforeAll
    static void startHosts() throws IOException {
        cluster = TestCluster.of(3);
        ssh = new TestSsh(cluster);
    }

    @AfterAll
    static void endHosts() {
        if (cluster != null) cluster.close();
    }

    private static List<ProcessHandle> processesOfJobs(String host) {
        return cluster.processes(host).stream()
                .filter(process -> !process.info().command().orElse("sshd").contains("sshd"))
                .toList();
    }

    private static ProcessHandle find(String host, String mainClass) {
        return cluster.processes(host).stream()
                .filter(process -> commandLine(process).contains(mainClass + "\0"))
                .findFirst()
                .orElseThrow();
    }

    private static String commandLine(ProcessHandle process) {
        try {
            return ProcFiles.read("/proc/" + process.pid() + "/cmdline");
        } catch (IOException ended) {
            return "";
        }
    }

    private static void awaitNothingLeft(RunningJob job) {
        for (String host : cluster.hosts()) {
            job.awaitThat(
                    "the processes on " + host + " to end",
                    () -> processesOfJobs(host).isEmpty());
            assertThat(cluster.in(host, "find", "/dev/shm", Jobs.TMP.toString(), "-name", "hocket-daemon*")
                            .run()
                            .stdout())
                    .isEmpty();
        }
    }

    @Test
    void aSourceProgramGetsItsPlaceArgumentsInputAndSettingsThroughAChainOfHosts() throws IOException {
        Path folder = Files.createDirectory(cluster.folder().resolve("it's here"));
        Files.writeString(
                folder.resolve("hosts"), "\uFEFFhost1 slots=2\r\nhost2:1\r\n# the launcher's\r\nlocalhost\r\n");
        Files.writeString(folder.resolve("Show.java"), """
                void main(String[] arguments) throws Exception {
                    var member = new io.hocket.runtime.launch.HocketLauncher().join();
                    var hosts = member.exchange(Files.readAllBytes(Path.of("/proc/sys/kernel/hostname")));
                    member.leave();
                    IO.println(member.name().rank() + " " + hosts.stream().map(name -> new String(name).strip()).toList()
                            + List.of(arguments) + System.getenv("WISH") + System.getProperty("hocket.unexpected.bytes")
                            + Files.exists(Path.of("hosts")) + member.seat() + new String(System.in.readAllBytes()));
                }
                """);
        JobResult result = ssh.run(
                        "--hostfile",
                        "hosts",
                        "--map-by",
                        "host",
                        "-Dhocket.hosts.fanout=1",
                        "-Dhocket.unexpected.bytes=1m",
                        "Show.java",
                        "a b",
                        "",
                        "'\"$HOME`x`\\;*")
                .in(folder)
                .env("WISH", "x y")
                .env("HOCKET_CACHE", "/dev/shm/cache")
                .stdin("typed")
                .run()
                .assertSuccess();
        String same = " [host1, host2, host0, host1][a b, , '\"$HOME`x`\\;*]x y1mtrueOptional.empty";
        assertThat(result.lines()).containsExactlyInAnyOrder(0 + same + "typed", 1 + same, 2 + same, 3 + same);
    }

    @Test
    void streamsPassUnchangedAndLinesDoNotMix() {
        String input = new Random(1).ints(300_000).mapToObj(Integer::toString).collect(Collectors.joining("\r\0\n"));
        JobResult result = ssh.run("--hosts", "host1:2,host2:2", "--exec", "sh", "-c", """
                        cat
                        for line in 1 2 3; do head -c 300000 /dev/zero | tr '\\0' $HOCKET_WORLD_RANK; echo; done >&2
                        printf end >&2
                        """)
                .stdin(input)
                .run();
        assertThat(result.status()).isZero();
        assertThat(result.stdout().equals(input)).as("the input came back").isTrue();
        assertThat(result.stderr()
                        .lines()
                        .map(line -> line.chars().distinct().count() == 1
                                ? line.charAt(0) + "x" + line.length()
                                : line.substring(0, Math.min(9, line.length())))
                        .collect(Collectors.groupingBy(line -> line, Collectors.counting())))
                .isEqualTo(Map.of("0x300000", 3L, "1x300000", 3L, "2x300000", 3L, "3x300000", 3L, "end", 4L));
    }

    @Test
    void theFirstCauseIsReportedOnceWithItsHost() {
        String up = cluster.folder().resolve("up").toString();
        try (RunningJob job = ssh.run(
                        "--hosts",
                        "host1,host2",
                        "-cp",
                        CLASS_PATH,
                        SCRIPTED,
                        "hook",
                        "join",
                        "touch=" + up,
                        "hang",
                        ":",
                        "-cp",
                        CLASS_PATH,
                        SCRIPTED,
                        "join",
                        "await=" + up,
                        "warn=last words",
                        "report=boom",
                        "exit=9")
                .start()) {
            JobResult result = job.await().assertFailure(9, "hocket: ", "boom");
            assertThat(result.stderr()).matches("(?s)last words\nhocket: rank 1 \\(pid \\d+ on host2\\) failed: .*");
            assertThat(result.lines()).containsExactly("hook ran");
            awaitNothingLeft(job);
        }
    }

    @Test
    void aRankOnAnyHostSpawnsOnOthersAndFindsPublishedNames() {
        JobResult result = ssh.run(
                        "-n", "2", "--hosts", "host0,host1,host2:3", "-cp", CLASS_PATH, Roamer.class.getName())
                .run();
        result.assertFailure(
                0,
                "hocket: spawned rank 0 (pid ",
                " on host2) failed: java.lang.IllegalStateException: a child's own fault");
        assertThat(result.lines())
                .containsExactlyInAnyOrder(
                        "served from host0",
                        "child 0 of 2 on host2",
                        "child 1 of 2 on host0",
                        "heard from host2 and host0");
    }

    @Test
    void aMissingFileOrAnUnreachableHostIsNamed() {
        cluster.in("host0", "sh", "-c", "mkdir /dev/shm/only-here").run().assertSuccess();
        ssh.run("--hosts", "host1", "-cp", "/dev/shm/only-here:" + CLASS_PATH, SCRIPTED)
                .run()
                .assertFailure(1, "hocket: on the host host1, there is no file /dev/shm/only-here\n");
        ssh.run("--hosts", "localhost,nowhere", "--exec", "true")
                .run()
                .assertFailure(1, "hocket: cannot start on the host nowhere", "Could not resolve hostname");
        ssh.run("--hosts", "mute", "--launch-agent", "sleep 60 #", "-Dhocket.hosts.reach.seconds=1", "--exec", "true")
                .run()
                .assertFailure(1, "cannot start on the host mute: it did not answer within 1 s");
        assertThat(processesOfJobs("host0")).isEmpty();
    }

    @Test
    void aJobOutlastsAPartitionAndAPausedRankAndEndsQuietlyOnASignal() throws InterruptedException {
        try (RunningJob job = ssh.run(
                        "--hosts",
                        "host1,host2",
                        "-cp",
                        CLASS_PATH,
                        SCRIPTED,
                        "hook",
                        "ready",
                        "read=got ",
                        "hang",
                        ":",
                        "-cp",
                        CLASS_PATH,
                        SCRIPTED,
                        "hook",
                        "ready",
                        "hang")
                .start()) {
            job.awaitLines("ready", 2);
            List<ProcessHandle> paused = List.of(find("host2", "WorkerMain"));
            job.signal("STOP", paused);
            cluster.in(TestCluster.SWITCH, "ip", "link", "set", "host1", "nomaster")
                    .run()
                    .assertSuccess();
            try {
                job.endInput("through");
                Thread.sleep(Duration.ofSeconds(5));
                assertThat(job.stdout()).doesNotContain("got");
            } finally {
                cluster.in(TestCluster.SWITCH, "ip", "link", "set", "host1", "master", "bridge0")
                        .run()
                        .assertSuccess();
            }
            job.awaitLines("got through", 1);
            job.signal("CONT", paused);
            job.signal("TERM", List.of(find("host0", "cli.Main")));
            JobResult result = job.await().assertFailure(143);
            assertThat(result.stderr()).isEmpty();
            assertThat(result.lines()).filteredOn("hook ran"::equals).hasSize(2);
            awaitNothingLeft(job);
        }
    }

    @Test
    void aKilledLauncherLeavesNothingOnAnyHost() {
        try (RunningJob job = ssh.run(
                        "--hosts",
                        "host1,host2",
                        "-Dhocket.hosts.fanout=1",
                        "--exec",
                        "sh",
                        "-c",
                        "trap '' TERM; sleep 600 & echo ready; wait")
                .start()) {
            job.awaitLines("ready", 2);
            find("host0", "cli.Main").destroyForcibly();
            awaitNothingLeft(job);
        }
    }

    @Test
    void aHostThatIsCutOffIsNamedAndEndsItsRanksByItself() {
        try (RunningJob job = ssh.run(
                        "--hosts",
                        "host1,host2",
                        "-Dhocket.hosts.silence.seconds=3",
                        "--exec",
                        "sh",
                        "-c",
                        "echo ready; sleep 600")
                .start()) {
            job.awaitLines("ready", 2);
            cluster.in(TestCluster.SWITCH, "ip", "link", "set", "host2", "nomaster")
                    .run()
                    .assertSuccess();
            try {
                job.await().assertFailure(1, "hocket: lost the host host2: it has been silent for 3 s");
                awaitNothingLeft(job);
            } finally {
                cluster.in(TestCluster.SWITCH, "ip", "link", "set", "host2", "master", "bridge0")
                        .run()
                        .assertSuccess();
            }
        }
    }
}
