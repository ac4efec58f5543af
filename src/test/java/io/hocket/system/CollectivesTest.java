package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.core.Component;
import io.hocket.junit.RanksTest;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Collectives on real ranks. `-Dseed=N` repeats a run.
class CollectivesTest {
    /// These short jobs would spend most of their time in the optimising compiler and in G1.
    static final String NO_C2 = "-XX:TieredStopAtLevel=1";

    static final String SERIAL_GC = "-XX:+UseSerialGC";
    static final String HEAP = "-Xmx256m";

    static long seed() {
        return Long.getLong("seed");
    }

    /// A test that needs fewer ranks takes some of these, which are then up and compiled.
    @Retention(RetentionPolicy.RUNTIME)
    @RanksTest(
            value = 8,
            jvmOptions = {HEAP, SERIAL_GC, NO_C2})
    @Timeout(240)
    @interface OnEightRanks {}

    @Retention(RetentionPolicy.RUNTIME)
    @RanksTest(
            value = 2,
            jvmOptions = {HEAP, SERIAL_GC, NO_C2})
    @Timeout(240)
    @interface OnTwoRanks {}

    /// Runs `body` on a communicator of each size, side by side as far as there are ranks.
    static void onParts(Comm world, List<Integer> sizes, Hocket.Body body) throws Throwable {
        for (Comm part : CollectivePrograms.Results.divide(world, sizes)) body.run(part);
    }

    @AfterEach
    void forceNoAlgorithm() {
        System.clearProperty(CollectivePrograms.ALGORITHM);
    }

    @OnEightRanks
    @ParameterizedTest
    @ValueSource(
            strings = {Component.AUTOMATIC, "board", "direct", "ring", "binomial", "pipelined", "doubling", "halving"})
    void everyAlgorithmGivesTheSerialResultAtSeveralRankCounts(String algorithm, Comm world) throws Exception {
        CollectivePrograms.Results.check(world, seed(), algorithm, List.of(8, 5, 3, 2, 1));
    }

    /// With a core each, ranks spin and take the short cuts. The optimising compiler is on, as it is for users.
    @Test
    void twoRanksAtFullSpeedGiveTheSerialResult() {
        assertPasses(Jobs.of(2, CollectivePrograms.Results.class, Long.toString(seed())));
    }

    @Test
    void roundedSumsHaveTheSameBitsOnEveryRankAndInEveryRun() {
        Jobs job = Jobs.of(5, CollectivePrograms.Bits.class, "" + seed()).options("--fresh", HEAP, SERIAL_GC, NO_C2);
        assertThat(output(job)).startsWith("digests").isEqualTo(output(job));
    }

    @OnTwoRanks
    void mistakesOfTwoRanksFailOnBothAndLeaveTheCommunicatorWorking(Comm world) {
        CollectiveMistakes.check(world, seed() + 2);
    }

    @OnEightRanks
    void mistakesOfFiveRanksDoToo(Comm world) throws Throwable {
        onParts(world, List.of(5), five -> CollectiveMistakes.check(five, seed() + 5));
    }

    @OnTwoRanks
    void callsThatFailInTheMiddleEndCleanly(Comm world) throws Exception {
        CollectiveFailures.check(world);
    }

    @OnTwoRanks
    void manyRunAtOnceOnSeveralThreadsAndCommunicatorsOfTwoRanks(Comm world) throws Exception {
        CollectivePrograms.Concurrent.check(world, new SplittableRandom(seed() + 2));
    }

    @OnEightRanks
    void manyRunAtOnceOnFiveRanksToo(Comm world) throws Throwable {
        onParts(world, List.of(5), five -> CollectivePrograms.Concurrent.check(five, new SplittableRandom(seed() + 5)));
    }

    @OnEightRanks
    void objectsOfAnySizeArrive(Comm world) throws Throwable {
        onParts(world, List.of(1, 3), CollectivePrograms.ObjectCalls::check);
    }

    /// Where the system lets users mount, the job also gets a `/dev/shm` of its own that holds no more.
    @Test
    void sixtyFourRanksFitIn64MiBOfSharedMemoryAndTheirHeapsFitTheHost() throws IOException {
        List<String> confined =
                List.of("unshare", "-Urm", "sh", "-c", "mount -t tmpfs -o size=64m tmpfs /dev/shm && \"$@\"", "sh");
        // Through env, so that a missing unshare is a status too.
        boolean mayMount = command(List.of("env"), confined).run().status() == 0;
        Class<?> main = CollectivePrograms.Crowd.class;
        List<String> run = new ArrayList<>(List.of(Jobs.SCRIPT.toString(), "run", "--fresh", "-n", "64", "-Xmn8m"));
        run.addAll(List.of("-Xms16m", SERIAL_GC, NO_C2, "-cp", Jobs.classPathOf(main), main.getName(), "" + seed()));

        long before = mayMount ? 0 : CollectivePrograms.Crowd.sharedMemoryInUse();
        String output = output(command(mayMount ? confined : List.of(), run).timeout(Duration.ofMinutes(4)));
        List<String> lines = new ArrayList<>(output.lines().toList());
        for (int rank = 0; rank < 64; rank++)
            assertThat(lines.remove("rank " + rank + " of 64")).as(output).isTrue();
        String[] sharedAndHeaps = lines.getFirst().split(" ", -1);
        assertThat(Long.parseLong(sharedAndHeaps[0]) - before).isLessThanOrEqualTo(64L << 20);
        long memory = ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
        assertThat(Long.parseLong(sharedAndHeaps[1])).isBetween(memory / 2, memory);
    }

    private static Jobs command(List<String> prefix, List<String> words) {
        return Jobs.command(Stream.concat(prefix.stream(), words.stream()).toArray(String[]::new));
    }

    static void assertPasses(Jobs job) {
        assertThat(output(job)).isEqualTo("passed");
    }

    private static String output(Jobs job) {
        return job.run().assertSuccess().stdout().strip();
    }
}
