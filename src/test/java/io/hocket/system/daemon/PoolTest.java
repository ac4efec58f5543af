package io.hocket.system.daemon;

import static io.hocket.system.daemon.Tenant.PID;
import static io.hocket.system.daemon.Tenant.anonymous;
import static io.hocket.system.daemon.Tenant.pids;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.spawnd.Folders;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/// One daemon with two warmed-up workers. The tests that replace those come last, since warming up takes seconds.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Overlaps
class PoolTest {
    private static final int NEEDS_WARMED_WORKERS = 1;
    private static final PrivateDaemon DAEMON =
            new PrivateDaemon().set("IDLE_WORKERS", 2).set("MAX_WORKERS", 4);

    private static List<Long> warmed;

    @BeforeAll
    static void start() throws IOException {
        DAEMON.spawnd("start", "-n", "2").assertSuccess();
        warmed = DAEMON.process().children().map(ProcessHandle::pid).sorted().toList();
    }

    @AfterAll
    static void stop() throws IOException {
        DAEMON.close();
    }

    private static List<ProcessHandle> daemonAndWorkers() throws IOException {
        return Stream.concat(Stream.of(DAEMON.process()), DAEMON.process().children())
                .toList();
    }

    @Test
    @Order(0)
    void statusShowsWarmWorkersAndCountsTheirJobs() {
        assertThat(pids(DAEMON.job(2).run().assertSuccess())).hasSize(2).isEqualTo(warmed);
        String status = DAEMON.spawnd("status").assertSuccess().stdout();
        assertThat(status).contains("0 jobs running, 1 served", "log: ").doesNotContain("retired");
        for (long pid : warmed) assertThat(status).containsPattern(" " + pid + " +idle +1 +100% ");
    }

    /// The compilers go on for a while after the last job, so any one quiet period will do.
    @Test
    @Order(NEEDS_WARMED_WORKERS)
    void anIdleDaemonAndItsWorkersTakeUnderOnePercentOfACore() throws Exception {
        List<ProcessHandle> all = daemonAndWorkers();
        Duration period = Duration.ofSeconds(2);
        long limitNanos = period.toNanos() / 100;
        Map<String, Long> used;
        int periods = 0;
        do {
            Map<String, Long> before = cpuNanos(all);
            Thread.sleep(period);
            used = cpuNanos(all);
            used.replaceAll((thread, nanos) -> nanos - before.getOrDefault(thread, 0L));
        } while (sum(used) >= limitNanos && ++periods < 10);
        used.values().removeIf(nanos -> nanos == 0);
        assertThat(sum(used)).as("the sum of %s", used).isPositive().isLessThan(limitNanos);
    }

    private static long sum(Map<String, Long> nanos) {
        return nanos.values().stream().mapToLong(Long::longValue).sum();
    }

    /// Returns the time of each thread, because a process's own count is in ticks of 10 ms.
    private static Map<String, Long> cpuNanos(List<ProcessHandle> processes) throws IOException {
        Map<String, Long> nanos = new TreeMap<>();
        for (ProcessHandle process : processes) {
            for (Path thread : Folders.list(Path.of("/proc/" + process.pid() + "/task"))) {
                try {
                    nanos.put(
                            thread.getFileName() + " "
                                    + Files.readString(thread.resolve("comm")).strip(),
                            Long.parseLong(Files.readString(thread.resolve("schedstat"))
                                    .split(" ", 2)[0]));
                } catch (IOException ended) {
                    // It takes no more time.
                }
            }
        }
        return nanos;
    }

    /// A JVM that refuses a cache unmaps it, and says nothing.
    @Test
    @Order(NEEDS_WARMED_WORKERS)
    void everyJvmRunsFromAnAotCache() throws IOException {
        for (boolean fresh : List.of(false, true)) {
            try (RunningJob job = DAEMON.job(1, "read").fresh(fresh).start()) {
                ProcessHandle rank = job.awaitProcesses(PID, 1).getFirst();
                for (ProcessHandle jvm : List.of(rank, rank.parent().orElseThrow(), job.launcher())) {
                    // A command that the daemon serves stays a shell.
                    if (!fresh && jvm.info().command().orElseThrow().endsWith("bash")) continue;
                    assertThat(Files.readString(Path.of("/proc/" + jvm.pid() + "/maps"))
                                    .contains(".aot\n"))
                            .as("whether a cache is mapped by %s", jvm.info())
                            .isTrue();
                }
                job.endInput("");
                job.await().assertSuccess();
            }
        }
    }

    @Test
    @Order(NEEDS_WARMED_WORKERS)
    void aMessageThatIsLeftUnreceivedNeverReachesTheNextJob() throws IOException {
        JobResult careless = DAEMON.job(2, "leave-message").run();
        JobResult fresh = DAEMON.job(2, "leave-message").fresh(true).run();
        assertThat(careless.status()).isEqualTo(fresh.status());
        assertThat(anonymous(careless).stdout()).isEqualTo(anonymous(fresh).stdout());
        assertThat(careless.stderr().lines())
                .containsExactlyInAnyOrderElementsOf(fresh.stderr().lines().toList());
        JobResult next = DAEMON.job(2, "ring=next").run().assertSuccess();
        assertThat(next.lines()).filteredOn(line -> line.startsWith("got")).containsExactly("got next", "got next");
        assertThat(List.of(pids(careless), pids(next))).as(DAEMON.status()).containsOnly(warmed);
    }

    @Test
    @Order(NEEDS_WARMED_WORKERS)
    void theExamplesKeepTheirWorkers() throws IOException {
        for (String example : List.of("Heat", "ConjugateGradient", "KMeans", "SampleSort"))
            DAEMON.direct(Jobs.hocket("run", "-n", "2", "examples/" + example + ".java"))
                    .run()
                    .assertSuccess();
        assertThat(pids(DAEMON.job(2).run())).as(DAEMON.status()).isEqualTo(warmed);
    }

    @Test
    void concurrentJobsSeeNothingOfEachOtherAndTheBoundsHold() throws Exception {
        try (RunningJob a = DAEMON.job(2, "ring=a").start();
                RunningJob b = DAEMON.job(2, "ring=b").start()) {
            a.awaitLines("joined", 2);
            b.awaitLines("joined", 2);
            assertThat(DAEMON.status()).contains("2 jobs running");
            try (RunningJob third = DAEMON.job(1, "read").start()) {
                assertThat(third.awaitProcesses(PID, 1).getFirst().parent())
                        .as("the parent of a rank for which the pool has no room")
                        .contains(third.launcher());
                third.endInput("text");
                assertThat(third.await().assertSuccess().lines()).endsWith("text");
            }
            a.endInput("");
            b.endInput("");
            assertThat(anonymous(a.await().assertSuccess()).lines())
                    .containsExactlyInAnyOrder("joined", "joined", "got a", "got a");
            assertThat(anonymous(b.await().assertSuccess()).lines())
                    .containsExactlyInAnyOrder("joined", "joined", "got b", "got b");
        }
        DAEMON.await("pool of two", () -> DAEMON.process().children().count() == 2);
        DAEMON.await("reason", () -> DAEMON.status().contains("the pool had no room for it"));
    }

    @Test
    void aKilledLaunchersJobIsEndedAndNoOther() throws Exception {
        try (RunningJob killed = DAEMON.job(2, "hang").start();
                RunningJob spared = DAEMON.job(2, "ring=spared").start()) {
            List<ProcessHandle> ranks = killed.awaitProcesses(PID, 2);
            spared.awaitLines("joined", 2);
            killed.launcher().destroyForcibly();
            killed.awaitEndOf(ranks);
            spared.endInput("");
            assertThat(spared.await().assertSuccess().lines()).contains("got spared");
        }
        DAEMON.await("reason", () -> DAEMON.status().contains("its job failed or was cancelled"));
    }

    @Test
    void moreWarmWorkersThanThePoolKeepsAreRefused() {
        DAEMON.spawnd("start", "-n", "3").assertFailure(1, "could not keep 3 warm workers");
    }
}
