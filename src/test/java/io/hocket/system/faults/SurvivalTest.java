package io.hocket.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.ProcessName;
import io.hocket.RankFailedException;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What the other ranks see of a death, and how they go on.
class SurvivalTest {
    private static Jobs job(int ranks, String name) {
        return Scenario.job(ranks, SurvivalTest.class, name);
    }

    @Test
    void everyDependentCallThrowsWithoutTheLaunchersHelp() {
        try (RunningJob job = job(5, "allDependOnTheLast").fresh(true).start()) {
            List<ProcessHandle> victim = job.awaitProcesses("victim ", 1);
            job.signal("STOP", List.of(job.launcher())); // So that the test does not race it.
            job.signal("KILL", victim);
            job.awaitThat(
                    "the survivors' ends", () -> job.descendants().stream().noneMatch(RunningJob::isRunning));
            job.signal("CONT", List.of(job.launcher()));
            JobResult result = job.await()
                    .assertFailure(137, "rank 4 (pid " + victim.getFirst().pid() + ") was killed");
            assertThat(result.stderr().lines()).hasSize(1);
            assertThat(result.lines()).contains("0 lost 4", "1 lost 4", "2 lost 4", "3 lost 4");
        }
    }

    static void allDependOnTheLast(Comm world) throws InterruptedException {
        Comm pair = world.split(world.rank() >= 3 ? 1 : 0, 0);
        SharedSpan shared = world.allocate(Type.BYTE, 1 << 20);
        world.barrier();
        try {
            switch (world.rank()) {
                case 0 -> world.receive(shared, 4, 0);
                case 1 -> world.send(shared, 4, 0);
                case 2 -> world.barrier(); // Which waits for living ranks too.
                case 3 -> pair.probe(Comm.ANY_SOURCE, 0);
                default -> {
                    System.out.println("victim " + ProcessHandle.current().pid());
                    Thread.sleep(Long.MAX_VALUE);
                }
            }
        } catch (RankFailedException lost) {
            System.out.println(world.rank() + " lost " + lost.rank());
            throw lost;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "udp"})
    void survivorsAgreeThoughAnotherDiesWhileTheyShrink(String transport) {
        JobResult result =
                job(4, "loseTwo").options("-Dhocket.transport=" + transport).run();
        assertThat(result.assertSuccess().lines()).containsExactly("[2, 3]", "[2, 3]");
    }

    static void loseTwo(Comm world) {
        world.job().outliveFailures();
        Span word = Span.of(new int[1]);
        if (world.rank() == 1) Runtime.getRuntime().halt(1);
        // Rank 2 finds the death, and its shrinking frees the ranks that wait for it.
        assertThatExceptionOfType(RankFailedException.class)
                .isThrownBy(() -> world.receive(word, world.rank() == 2 ? 1 : 2, 0));
        if (world.rank() == 0) Runtime.getRuntime().halt(1);
        try (Comm rest = world.shrink();
                Comm copy = rest.duplicate()) {
            assertThat(copy.allReduce(world.rank(), Op.SUM)).isEqualTo(5);
            System.out.println(
                    rest.group().members().stream().map(ProcessName::rank).toList());
        }
    }

    @Test
    void aJobDoesNotOutliveAllItsRanks() {
        job(2, "loseAll").run().assertFailure(7, "exited with status 7");
    }

    static void loseAll(Comm world) {
        world.job().outliveFailures();
        Runtime.getRuntime().halt(7);
    }

    @Test
    void theExampleReplacesItsRankZero() {
        long sum = LongStream.range(0, 100_000).map(number -> number * number).sum();
        assertThat(Jobs.hocket("run", "-n", "3", "examples/Survivors.java", "0")
                        .run()
                        .assertSuccess()
                        .lines())
                .hasSize(2)
                .anyMatch(line -> line.startsWith("1 of 3 ranks lost in step"))
                .contains("the sum is " + sum + ", on 3 ranks");
    }
}
