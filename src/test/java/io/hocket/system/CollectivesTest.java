package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Collectives on real ranks. `-Dseed=N` repeats a run.
class CollectivesTest {
    private static final long SEED = Long.getLong("seed", System.nanoTime());
    private static final String DEFAULT = "default";
    private static final List<String> ALGORITHMS =
            List.of(DEFAULT, "board", "direct", "ring", "binomial", "pipelined", "doubling", "halving");

    @BeforeAll
    static void printSeed() {
        System.out.println("CollectivesTest: -Dseed=" + SEED);
    }

    static Stream<Arguments> algorithmsAndRanks() {
        return ALGORITHMS.stream()
                .flatMap(algorithm -> Stream.of(1, 2, 3, 5, 8).map(ranks -> Arguments.of(algorithm, ranks)));
    }

    @ParameterizedTest
    @MethodSource("algorithmsAndRanks")
    void everyCollectiveGivesTheSerialResult(String algorithm, int ranks) {
        assertPasses(job(ranks, CollectivePrograms.Results.class, algorithm));
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULT, "direct", "doubling"})
    void roundedSumsHaveTheSameBitsOnEveryRankAndInEveryRun(String algorithm) {
        Jobs job = job(5, CollectivePrograms.Bits.class, algorithm);

        assertThat(output(job)).startsWith("digests").isEqualTo(output(job));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void mistakesFailOnEveryRankAndLeaveTheCommunicatorWorking(int ranks) {
        assertPasses(job(ranks, CollectiveMistakes.class, DEFAULT));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void manyRunAtOnceOnSeveralThreadsAndCommunicators(int ranks) {
        assertPasses(job(ranks, CollectivePrograms.Concurrent.class, DEFAULT));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void objectsOfAnySizeArrive(int ranks) {
        assertPasses(job(ranks, CollectivePrograms.ObjectCalls.class, DEFAULT));
    }

    /// Where the system lets users mount, the job also gets a `/dev/shm` of its own that holds no more.
    @Test
    void sixtyFourRanksFitIn64MiBOfSharedMemory() throws IOException {
        List<String> confined =
                List.of("unshare", "-Urm", "sh", "-c", "mount -t tmpfs -o size=64m tmpfs /dev/shm && \"$@\"", "sh");
        // Through env, so that a missing unshare is a status too.
        boolean mayMount = command(List.of("env"), confined).run().status() == 0;
        Class<?> main = CollectivePrograms.Crowd.class;
        List<String> run = new ArrayList<>(List.of(Jobs.SCRIPT.toString(), "run", "-n", "64", "-Xmx64m"));
        run.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", Jobs.classPathOf(main), main.getName(), "" + SEED));

        long before = mayMount ? 0 : CollectivePrograms.Crowd.sharedMemoryInUse();
        String during = output(command(mayMount ? confined : List.of(), run).timeout(Duration.ofMinutes(4)));

        assertThat(Long.parseLong(during) - before).isLessThanOrEqualTo(64L << 20);
    }

    private static Jobs command(List<String> prefix, List<String> words) {
        return Jobs.command(Stream.concat(prefix.stream(), words.stream()).toArray(String[]::new));
    }

    private static Jobs job(int ranks, Class<?> main, String algorithm) {
        Jobs job = Jobs.of(ranks, main, Long.toString(SEED + ranks + algorithm.hashCode()));
        job.options("-Xmx256m");
        if (algorithm.equals(DEFAULT)) return job;
        // These many short jobs would spend most of their time in the optimising compiler.
        return job.options("-Dhocket.collectives.algorithm=" + algorithm, "-XX:TieredStopAtLevel=1");
    }

    static void assertPasses(Jobs job) {
        assertThat(output(job)).isEqualTo("passed");
    }

    private static String output(Jobs job) {
        return job.run().assertSuccess().stdout().strip();
    }
}
