package io.hocket.system.daemon;

import static io.hocket.system.daemon.Tenant.PID;
import static io.hocket.system.daemon.Tenant.anonymous;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.spawnd.Folders;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.DaemonAddress;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.Note;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// How daemons start and end, and what they accept.
@Overlaps
class DaemonLifeTest {
    /// One idle worker has no partner to warm up with, which spares the CPU.
    private final PrivateDaemon daemon = new PrivateDaemon().set("IDLE_WORKERS", 1);

    @AfterEach
    void stop() throws IOException {
        daemon.close();
    }

    private List<Path> daemonFolders() throws IOException {
        return Folders.list(daemon.folder()).stream().filter(Files::isDirectory).toList();
    }

    @Test
    void stopEndsTheDaemonWithItsJobsAndFiles() throws Exception {
        try (RunningJob job = daemon.job(1, "hook", "print=ready", "hang").start()) {
            job.awaitLines("ready", 1);
            ProcessHandle rank = job.awaitProcesses(PID, 1).getFirst();
            ProcessHandle process = daemon.process();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(daemon.folder())))
                    .isEqualTo("rwx------");
            daemon.spawnd("stop").assertSuccess();
            assertThat(rank.isAlive()).isFalse();
            assertThat(job.await()
                            .assertFailure(1, "hocket: ", "the daemon was stopped")
                            .lines())
                    .endsWith("hook ran");
            job.awaitEndOf(List.of(process));
        }
        assertThat(daemon.sockets()).isEmpty();
        assertThat(daemonFolders()).isEmpty();
        assertThat(daemon.spawnd("status")).isEqualTo(new JobResult(3, "no daemon is running\n", ""));
        daemon.spawnd("stop").assertSuccess();
    }

    @Test
    void aDaemonExitsWhenIdleButNotDuringAJob() throws Exception {
        daemon.set("IDLE_SECONDS", 1);
        try (RunningJob job = daemon.job(1, "read").start()) {
            List<ProcessHandle> all = List.of(job.awaitProcesses(PID, 1).getFirst(), daemon.process());
            Thread.sleep(1500);
            job.endInput("");
            job.await().assertSuccess();
            job.awaitEndOf(all);
        }
        assertThat(daemon.sockets()).isEmpty();
        assertThat(daemonFolders()).isEmpty();
    }

    @Test
    void racingCommandsStartOneDaemon() throws IOException {
        Jobs command = daemon.job(1, "read");
        try (RunningJob a = command.start();
                RunningJob b = command.start();
                RunningJob c = command.start()) {
            for (RunningJob job : List.of(a, b, c))
                assertThat(job.awaitProcesses(PID, 1).getFirst().parent()).contains(daemon.process());
            assertThat(daemonFolders()).hasSize(1);
        }
    }

    @Test
    void aKilledDaemonTakesItsWorkersAlongAndTheNextOneSweeps() throws Exception {
        try (RunningJob job = daemon.job(2, "hang").start()) {
            List<ProcessHandle> ranks = job.awaitProcesses(PID, 2);
            daemon.process().destroyForcibly();
            job.await().assertFailure(1, "hocket: the daemon has ended");
            job.awaitEndOf(ranks);
        }
        Path stale = daemonFolders().getFirst();
        Path socket = daemon.sockets().getFirst();
        daemon.job(1).fresh(true).run().assertSuccess();
        assertThat(stale).doesNotExist();
        assertThat(Folders.list(socket.getParent()))
                .allMatch(file -> file.toString().matches(".*\\.(log|lock)"));
        daemon.job(1).run().assertSuccess();
    }

    @Test
    void aKilledIdleWorkerIsReplaced() throws Exception {
        long pid = Tenant.pids(daemon.job(1).run().assertSuccess()).getFirst();
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        daemon.await("reason", () -> daemon.status().contains("exited with status 137 while idle"));
        daemon.await("replacement", () -> daemon.status().contains("  idle "));
        daemon.job(1).run().assertSuccess();
    }

    @Test
    void freshLeavesNothing() {
        JobResult result = daemon.job(2).fresh(true).run().assertSuccess();
        assertThat(Tenant.pids(result))
                .hasSize(2)
                .allSatisfy(pid -> assertThat(ProcessHandle.of(pid)).isEmpty());
        assertThat(daemon.tmp).isEmptyDirectory();
    }

    @Test
    void theTraceShowsTheExchangeButNotItsContents() throws IOException {
        daemon.set("TRACE", 1);
        daemon.job(1, "print=secret").run().assertSuccess();
        assertThat(daemon.log())
                .containsSubsequence("-> NEXT", "<- WORK", "-> NEXT")
                .doesNotContain("secret");
        Path log = DaemonAddress.logOf(daemon.sockets().getFirst());
        daemon.spawnd("stop").assertSuccess();
        assertThat(log).content().contains("<- NONE");
        assertThat(daemon.job(1).fresh(true).run().stderr()).containsSubsequence("-> NEXT", "<- WORK");
    }

    @Test
    void anotherVersionOfTheProtocolIsRefused() throws IOException {
        daemon.job(1).run().assertSuccess();
        byte[] version = new Fields.Writer().putInt(Note.VERSION + 1).toBytes();
        for (Note.Kind greeting : List.of(Note.Kind.HELLO, Note.Kind.NEXT)) {
            try (Connection connection = Connection.to(daemon.sockets().getFirst())) {
                connection.send(new Note(greeting, 1, version));
                Note answer = connection.receive(Duration.ofSeconds(30));
                assertThat(answer.kind()).isEqualTo(Note.Kind.REFUSED);
                assertThat(answer.text()).contains("version " + Note.VERSION, "not " + (Note.VERSION + 1));
            }
        }
        daemon.job(1).run().assertSuccess();
    }

    @Test
    void aRebuiltHocketGetsAnotherDaemon() throws IOException {
        List<String> classPath = new ArrayList<>(
                List.of(Jobs.hocket("classpath").run().stdout().strip().split(":", -1)));
        Path jar = Files.copy(Path.of(classPath.getFirst()), daemon.tmp.resolve("copy.jar"));
        classPath.set(0, jar.toString());
        String first = daemonOf(classPath);
        assertThat(daemonOf(classPath)).isEqualTo(first);
        Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
        assertThat(daemonOf(classPath)).isNotEqualTo(first);
    }

    private String daemonOf(List<String> classPath) throws IOException {
        DaemonAddress address = new DaemonAddress(Installation.of(classPath), daemon.folder(), List.of());
        try (DaemonClient client = address.connect(daemon.tmp)) {
            return client.call(Note.Kind.STATUS, new byte[0]).message().split(":", 2)[0];
        }
    }

    @Test
    void aMebibyteEachOfArgumentsAndEnvironmentArrives() {
        String hash = Integer.toString(" ".repeat(64 << 10).hashCode());
        for (boolean fresh : List.of(false, true)) {
            JobResult result = withPieces(16, fresh).assertSuccess();
            assertThat(anonymous(result).lines()).isEqualTo(Collections.nCopies(32, hash));
        }
    }

    @Test
    void moreThanTheLimitIsRefused() {
        JobResult result = withPieces(33, false);
        result.assertFailure(2, "hocket: the arguments and environment", "the limit is 4194304");
        assertThat(result.stderr()).hasLineCount(1);
    }

    /// Runs a job with `count` arguments and as many variables, of 64 KiB each. Linux allows a quarter of the stack's
    /// limit for them, so a shell raises that.
    private JobResult withPieces(int count, boolean fresh) {
        String script = """
                ulimit -s 32768
                printf -v piece %%65536s
                for ((i = 0; i < %d; i++)); do
                    export "BIG$i=$piece"
                    steps+=("hash=$piece" "hash-variable=BIG$i")
                done
                exec "$0" "$@" "${steps[@]}"
                """.formatted(count);
        return daemon.direct(Jobs.command(
                        "bash",
                        "-c",
                        script,
                        Jobs.SCRIPT.toString(),
                        "run",
                        "-cp",
                        Jobs.classPathOf(Tenant.class),
                        Tenant.class.getName()))
                .fresh(fresh)
                .run();
    }
}
