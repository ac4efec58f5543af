package io.hocket.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Op;
import io.hocket.ProcessName;
import io.hocket.RankFailedException;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.Window;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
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

    static void loseTwo(Comm world) throws ReflectiveOperationException {
        world.job().outliveFailures();
        Span word = Span.of(new int[1]);
        Window window = world.allocateWindow(Type.INT, 1);
        if (world.rank() == 1) window.lock(2);
        world.barrier();
        if (world.rank() != 1) world.send(word, 1, 1); // No rank's barrier is to be cut short.
        if (world.rank() == 1) {
            for (int others = 3; others > 0; others--) world.receive(word, Comm.ANY_SOURCE, 1);
            Runtime.getRuntime().halt(1);
        }
        // The lock's holder is dead. Its owner waits for it in memory, and over the network the others by message.
        assertThatExceptionOfType(RankFailedException.class).isThrownBy(() -> window.lock(2));
        aFailureOnOneRankFailsANewCommunicatorOnAll(world);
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

    /// No test can time a death so that a collective fails on just one rank, so this plays that to the agreement.
    private static void aFailureOnOneRankFailsANewCommunicatorOnAll(Comm damaged) throws ReflectiveOperationException {
        Method allOrNone = Class.forName(
                        "io.hocket.runtime.Commitment", true, damaged.getClass().getClassLoader())
                .getDeclaredMethod("allOrNone", damaged.getClass(), String.class, Supplier.class);
        allOrNone.setAccessible(true);
        Supplier<String> succeeds = () -> "made";
        Supplier<String> failsOnRank2 = () -> {
            RankFailedException lost = catchThrowableOfType(RankFailedException.class, damaged::barrier);
            if (damaged.rank() == 2) throw lost;
            return "made";
        };
        assertThat(allOrNone.invoke(null, damaged, "split", succeeds)).isEqualTo("made");
        assertThatExceptionOfType(InvocationTargetException.class)
                .isThrownBy(() -> allOrNone.invoke(null, damaged, "split", failsOnRank2))
                .withCauseInstanceOf(RankFailedException.class);
    }

    @Test
    void aDeathInASplitAcrossTheNetworkLeavesAllSurvivorsWithTheSameCommunicator() {
        JobResult result =
                job(5, "dieWhileSplitting").options("-Dhocket.transport=udp").run();
        assertThat(result.assertSuccess().lines()).containsExactly("5", "5");
    }

    /// The ranks do nothing but split, so each death falls in one.
    static void dieWhileSplitting(Comm world) {
        world.job().outliveFailures();
        Comm team = world.duplicate();
        for (int victim : new int[] {0, 4, 1}) {
            try {
                for (int splits = 0; ; splits++) {
                    if (splits == 3 && world.rank() == victim) haltSoon();
                    Comm old = team;
                    team = old.split(0, 0);
                    old.close();
                }
            } catch (RankFailedException lost) {
                team = team.shrink();
            }
        }
        System.out.println(team.allReduce(world.rank(), Op.SUM));
    }

    private static void haltSoon() {
        Thread.ofPlatform().start(() -> {
            LockSupport.parkNanos(2_000_000);
            Runtime.getRuntime().halt(1);
        });
    }

    @Test
    void deathsInASpawnAndInAMergeFailThemOnAllSurvivors() {
        assertThat(job(4, "dieWhileSpawning").run().assertSuccess().lines()).containsExactly("3", "3");
    }

    static void dieWhileSpawning(Comm world) {
        world.job().outliveFailures();
        long last = world.allReduce(world.rank() == 3 ? ProcessHandle.current().pid() : 0, Op.MAX);
        assertThatExceptionOfType(RankFailedException.class)
                .isThrownBy(() -> world.spawn(Launch.of(KillsAParent.class).args("" + last)));
        Comm team = world.shrink();
        Intercomm child = team.spawn(Scenario.launch(1, SurvivalTest.class, "childMerges"));
        Comm all = mergeUntilADeath(child, world.rank() == 2);
        System.out.println(all.allReduce(1, Op.SUM));
    }

    /// The child does not choose to outlive failures, and must take part in the parents' agreement all the same.
    static void childMerges(Comm world) {
        mergeUntilADeath(world.parent().orElseThrow(), false).allReduce(1, Op.SUM);
    }

    /// Only ranks that agree on which merge was the last to succeed can shrink its result.
    private static Comm mergeUntilADeath(Intercomm both, boolean dies) {
        Comm last = both.merge();
        if (dies) haltSoon();
        try {
            while (true) last = both.merge();
        } catch (RankFailedException lost) {
            return last.shrink();
        }
    }

    public static final class KillsAParent {
        private KillsAParent() {}

        public static void main(String[] args) {
            ProcessHandle parent = ProcessHandle.of(Long.parseLong(args[0])).orElseThrow();
            parent.destroyForcibly();
            while (RunningJob.isRunning(parent)) LockSupport.parkNanos(1_000_000);
            Hocket.run(world -> {});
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
