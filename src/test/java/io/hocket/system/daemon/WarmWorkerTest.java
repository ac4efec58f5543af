package io.hocket.system.daemon;

import static io.hocket.system.daemon.Tenant.anonymous;
import static io.hocket.system.daemon.Tenant.pids;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A job cannot tell that its worker is warm: what an earlier job changed is put back, or the worker is retired.
@Overlaps
class WarmWorkerTest {
    /// With room for one idle worker, a job gets the last one's if that is still there, and no CPU goes on warming up.
    private static final PrivateDaemon DAEMON = new PrivateDaemon().set("IDLE_WORKERS", 1);

    @TempDir
    Path folder;

    @AfterAll
    static void stop() throws IOException {
        DAEMON.close();
    }

    /// Runs a job on the daemon, and asserts that it ends just as it does with `--fresh`.
    private static JobResult runAsIfFresh(Jobs job) {
        JobResult warm = job.run();
        assertThat(anonymous(warm)).isEqualTo(anonymous(job.fresh(true).run()));
        return warm;
    }

    private static List<Long> idleWorker() {
        return pids(DAEMON.job(1).run().assertSuccess());
    }

    private static void assertStillServes(List<Long> worker) throws IOException {
        assertThat(idleWorker()).as(DAEMON.status()).isEqualTo(worker);
    }

    private static void assertRetired(JobResult job, String reason) throws IOException {
        long pid = pids(job).getFirst();
        assertThat(ProcessHandle.of(pid)).isEmpty();
        assertThat(DAEMON.status()).containsPattern("retired worker \\d+ \\(pid " + pid + "\\), .*\\Q" + reason);
    }

    @Test
    void whatAJobChangesIsPutBack() throws IOException {
        JobResult soiler = runAsIfFresh(
                DAEMON.job(1, "soil").env("FIRST", "1").env("BOTH", "1").stdin("one\ntwo\n"));
        JobResult probe = runAsIfFresh(
                DAEMON.job(1, "probe").env("BOTH", "2").env("SECOND", "é=\n").stdin("three\n"));
        assertThat(pids(probe)).as(DAEMON.status()).isEqualTo(pids(soiler.assertSuccess()));
        assertThat(probe.lines())
                .contains(
                        "statics [[], null, false]",
                        "variable [BOTH, 2]",
                        "loaders [true, true]",
                        "input [three, null]");
        assertThat(probe.stdout()).doesNotContain("soiled", "FIRST");
    }

    @Test
    void aChildProcessGetsTheJobsEnvironment() {
        JobResult earlier = DAEMON.job(1).env("FIRST", "1").run();
        JobResult later = runAsIfFresh(DAEMON.job(1, "child-environment").env("SECOND", "2"));
        assertThat(pids(later)).isEqualTo(pids(earlier));
        assertThat(later.assertSuccess().lines()).contains("SECOND=2").doesNotContain("FIRST=1");
    }

    @Test
    void whatAJvmReadsAtItsStartChoosesTheWorker() throws IOException {
        List<Long> usual = idleWorker();
        JobResult elsewhere = DAEMON.job(1, "probe").in(folder).run();
        assertThat(elsewhere.stdout()).contains("folder [" + folder.toRealPath());
        JobResult abroad = runAsIfFresh(DAEMON.job(1, "probe").in(folder).env("TZ", "Asia/Tokyo"));
        assertThat(abroad.stdout()).contains("zone [Asia/Tokyo");
        assertThat(List.of(usual, pids(elsewhere), pids(abroad))).doesNotHaveDuplicates();
    }

    @Test
    void threadsAreAwaitedAndTheirExceptionsShown() throws IOException {
        JobResult result = runAsIfFresh(DAEMON.job(1, "throw-in-thread=boom", "late-thread"));
        result.assertFailure(0, "Exception in thread \"Thread-0\" java.lang.IllegalStateException: boom");
        assertThat(result.lines()).endsWith("after main");
        assertStillServes(pids(result));
    }

    @Test
    void anOrdinaryProgramKeepsItsWorker() throws IOException {
        List<Long> worker = idleWorker(); // So that the next job's input is not the first that the worker sees.
        JobResult result = DAEMON.job(1, "ordinary").stdin("7\n").run().assertSuccess();
        assertThat(result.lines()).contains("object [Point[x=1, name=one]]", "scanner [7]");
        assertStillServes(worker);
    }

    @Test
    void aRebuiltJarIsReadAnew() throws IOException {
        List<Long> worker = idleWorker();
        Path jar = folder.resolve("app.jar");
        for (String text : List.of("old", "new")) {
            buildJar(jar, text);
            assertThat(DAEMON.direct(Jobs.hocket("run", "-cp", jar.toString(), "App"))
                            .run()
                            .assertSuccess()
                            .lines())
                    .containsExactly(text + " class, " + text + " resource");
        }
        assertStillServes(worker);
    }

    /// Keeps the jar's file and time, which are what the JDK's own cache of open jars goes by.
    private void buildJar(Path jar, String text) throws IOException {
        Path source = Files.writeString(folder.resolve("App.java"), """
                void main() throws Exception {
                    try (var in = ClassLoader.getSystemResource("text").openStream()) {
                        IO.println("%s class, " + new String(in.readAllBytes()));
                    }
                }""".formatted(text));
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, source.toString()))
                .isZero();
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("App.class"));
            Files.copy(folder.resolve("App.class"), out);
            out.putNextEntry(new JarEntry("text"));
            out.write((text + " resource").getBytes(UTF_8));
        }
        Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    }

    @ParameterizedTest
    @CsvSource({
        "hook, 0, added a shutdown hook",
        "daemon-thread=ticker, 0, left the thread \"ticker\" running",
        "hook exit=0, 0, exited with status 0 in a job",
        "hook exit=3, 3, ''",
        "hook throw=boom, 1, ''"
    })
    void aJobEndsAsInANewJvm(String steps, int status, String reason) throws Exception {
        JobResult result = runAsIfFresh(DAEMON.job(1, steps.split(" ", -1))).assertFailure(status);
        assertThat(result.lines().contains("hook ran")).isEqualTo(steps.contains("hook"));
        assertRetired(result, reason);
    }

    @ParameterizedTest
    @CsvSource({
        "open=/dev/null, left /dev/null open",
        "close-output, closed a standard stream",
        "property=java.net.preferIPv4Stack, set the JDK's property java.net.preferIPv4Stack",
        "security-property=soiled, set a security property",
        "url-factory, set a URL handler factory",
        "file-systems, looked up the file system providers",
        "logging, used java.util.logging",
        "load=java.sql.Date, used the JDK's package java.sql"
    })
    void whatCannotBePutBackRetiresTheWorker(String step, String reason) throws IOException {
        assertRetired(DAEMON.job(1, step).run().assertSuccess(), reason);
    }

    @Test
    void aFileIsDeletedOnExit() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));
        assertRetired(DAEMON.job(1, "delete-on-exit=" + file).run().assertSuccess(), "has files to delete on exit");
        assertThat(file).doesNotExist();
    }
}
