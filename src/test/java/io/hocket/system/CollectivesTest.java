package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.core.Component;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Collectives on real ranks. `-Dseed=N` repeats a run.
class CollectivesTest {
    private static final long SEED = Long.getLong("seed", System.nanoTime());
    private static final String ALGORITHMS =
            Component.AUTOMATIC + ",board,direct,ring,binomial,pipelined,doubling,halving";

    @BeforeAll
    static void printSeed() {
        System.out.println("CollectivesTest: -Dseed=" + SEED);
    }

    @Test
    void everyAlgorithmGivesTheSerialResultAtSeveralRankCounts() {
        assertPasses(job(8, CollectivePrograms.Results.class, ALGORITHMS, "8,5,3,2,1")
                .timeout(Duration.ofMinutes(4)));
    }

    /// With a core each, ranks spin and take the short cuts. The optimising compiler is on, as it is for users.
    @Test
    void twoRanksAtFullSpeedGiveTheSerialResult() {
        assertPasses(Jobs.of(2, CollectivePrograms.Results.class, Long.toString(SEED), Component.AUTOMATIC, "2"));
    }

    @Test
    void roundedSumsHaveTheSameBitsOnEveryRankAndInEveryRun() {
        Jobs job = job(5, CollectivePrograms.Bits.class);

        assertThat(output(job)).startsWith("digests").isEqualTo(output(job));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void mistakesFailOnEveryRankAndLeaveTheCommunicatorWorking(int ranks) {
        assertPasses(job(ranks, CollectiveMistakes.class));
    }

    @Test
    void callsThatFailInTheMiddleEndCleanly() {
        assertPasses(job(2, CollectiveFailures.class));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void manyRunAtOnceOnSeveralThreadsAndCommunicators(int ranks) {
        assertPasses(job(ranks, CollectivePrograms.Concurrent.class));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void objectsOfAnySizeArrive(int ranks) {
        assertPasses(job(ranks, CollectivePrograms.ObjectCalls.class));
    }

    /// Where the system lets users mount, the job also gets a `/dev/shm` of its own that holds no more.
    @Test
    void sixtyFourRanksFitIn64MiBOfSharedMemory() throws IOException {
        List<String> confined =
                List.of("unshare", "-Urm", "sh", "-c", "mount -t tmpfs -o size=64m tmpfs /dev/shm && \"$@\"", "sh");
        // Through env, so that a missing unshare is a status too.
        boolean mayMount = command(List.of("env"), confined).run().status() == 0;
        Class<?> main = CollectivePrograms.Crowd.class;
        List<String> run = new ArrayList<>(List.of(Jobs.SCRIPT.toString(), "run", "--fresh", "-n", "64", "-Xmx64m"));
        run.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", Jobs.classPathOf(main), main.getName(), "" + SEED));

        long before = mayMount ? 0 : CollectivePrograms.Crowd.sharedMemoryInUse();
        String during = output(command(mayMount ? confined : List.of(), run).timeout(Duration.ofMinutes(4)));

        assertThat(Long.parseLong(during) - before).isLessThanOrEqualTo(64L << 20);
    }

    private static Jobs command(List<String> prefix, List<String> words) {
        return Jobs.command(Stream.concat(prefix.stream(), words.stream()).toArray(String[]::new));
    }

    private static Jobs job(int ranks, Class<?> main, String... arguments) {
        Stream<String> seed = Stream.of(Long.toString(SEED + ranks));
        Jobs job =
                Jobs.of(ranks, main, Stream.concat(seed, Stream.of(arguments)).toArray(String[]::new));
        // These short jobs would spend most of their time in the optimising compiler.
        return job.options("--fresh", "-Xmx256m", "-XX:TieredStopAtLevel=1");
    }

    static void assertPasses(Jobs job) {
        assertThat(output(job)).isEqualTo("passed");
    }

    private static String output(Jobs job) {
        return job.run().assertSuccess().stdout().strip();
    }
}
