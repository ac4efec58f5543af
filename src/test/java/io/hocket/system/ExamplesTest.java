package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/// Runs each example as its documentation says, and compares what it prints with a serial computation.
@Overlaps
class ExamplesTest {
    private static JobResult launch(String example, int ranks, String... arguments) {
        List<String> command = new ArrayList<>(List.of("run", "-n", "" + ranks, "examples/" + example + ".java"));
        command.addAll(List.of(arguments));
        return Jobs.hocket(command.toArray(String[]::new)).run();
    }

    private static String run(String example, int ranks, String... arguments) {
        return launch(example, ranks, arguments).assertSuccess().stdout();
    }

    private static double[] numbers(String text) {
        return Pattern.compile("-?\\d+(\\.\\d+)?")
                .matcher(text)
                .results()
                .mapToDouble(number -> Double.parseDouble(number.group()))
                .toArray();
    }

    @Test
    void heatIsTheSameOnOneThreeAndFourRanks() {
        String alone = run("Heat", 1);
        assertThat(numbers(alone)).containsExactly(settledPlate(96), within(2e-6));
        assertThat(run("Heat", 3)).isEqualTo(alone);
        assertThat(run("Heat", 4)).isEqualTo(alone);
    }

    @Test
    void heatTakesASizeThatDoesNotDivideEvenly() {
        assertThat(numbers(run("Heat", 6, "5"))).containsExactly(settledPlate(5), within(2e-6));
    }

    @Test
    void heatRefusesMoreRanksThanRows() {
        JobResult result = launch("Heat", 3, "2");
        assertThat(result.status()).isNotZero();
        assertThat(result.stderr()).contains("the size is 2", "from 3");
    }

    /// Returns the size twice, the number of steps and the mean temperature.
    private static double[] settledPlate(int size) {
        double[][] plate = new double[size + 2][size + 2];
        Arrays.fill(plate[0], 100);
        for (int steps = 1; ; steps++) {
            double[][] old = Arrays.stream(plate).map(double[]::clone).toArray(double[][]::new);
            double change = 0;
            double total = 0;
            for (int y = 1; y <= size; y++) {
                for (int x = 1; x <= size; x++) {
                    plate[y][x] = (old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1]) / 4;
                    change = Math.max(change, Math.abs(plate[y][x] - old[y][x]));
                    total += plate[y][x];
                }
            }
            if (change <= 1e-3) return new double[] {size, size, steps, total / size / size};
        }
    }

    @Test
    void conjugateGradientAgreesWithElimination() {
        int n = 10_000;
        double[] pivots = new double[n];
        double[] x = new double[n];
        for (int i = 0; i < n; i++) {
            pivots[i] = 2.01 - (i == 0 ? 0 : 1 / pivots[i - 1]);
            x[i] = 1 + i % 7 + (i == 0 ? 0 : x[i - 1] / pivots[i - 1]);
        }
        for (int i = n - 1; i >= 0; i--) x[i] = (x[i] + (i == n - 1 ? 0 : x[i + 1])) / pivots[i];
        double[] expected = {x[0], x[n / 2], x[n - 1], Arrays.stream(x).sum() / n};
        assertThat(numbers(run("ConjugateGradient", 3))).containsExactly(expected, within(1e-5));
    }

    /// What defines the answer: each centre is the mean of the points that are nearest to it.
    @Test
    void kMeansFindsTheCentresOfItsClusters() {
        double[] printed = numbers(run("KMeans", 3));
        assertThat(printed).hasSize(12);
        double[][] sums = new double[4][3];
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            double x = 10 * (i & 1) + 2 * random.nextGaussian();
            double y = 5 * (i & 2) + 2 * random.nextGaussian();
            double[] distances = new double[4];
            Arrays.setAll(distances, k -> Math.hypot(x - printed[3 * k + 1], y - printed[3 * k + 2]));
            int nearest = 0;
            for (int k = 1; k < 4; k++) nearest = distances[k] < distances[nearest] ? k : nearest;
            sums[nearest][0]++;
            sums[nearest][1] += x;
            sums[nearest][2] += y;
        }
        for (int k = 0; k < 4; k++) {
            double[] cluster = {sums[k][0], sums[k][1] / sums[k][0], sums[k][2] / sums[k][0]};
            assertThat(Arrays.copyOfRange(printed, 3 * k, 3 * k + 3)).containsExactly(cluster, within(1e-4));
            assertThat(cluster[0]).isCloseTo(5_000, within(100.0));
        }
    }

    @Test
    void taskFarmRerunsTheTaskOfAKilledChild() {
        BitSet composite = new BitSet();
        for (int factor = 2; factor < 1000; factor++) {
            for (int multiple = 2 * factor; multiple < 1_000_000; multiple += factor) composite.set(multiple);
        }
        JobResult result = launch("TaskFarm", 2);
        assertThat(result.status()).as("the status of %s", result).isZero();
        assertThat(result.lines())
                .containsExactlyInAnyOrder(
                        "task 3 lost its job, and runs again",
                        (1_000_000 - 2 - composite.cardinality()) + " primes below 1000000");
        assertThat(result.stderr()).containsOnlyOnce("spawned rank 1").contains("SIGKILL");
    }

    @Test
    void sampleSortAgreesWithASerialSort() {
        long[] keys = LongStream.range(0, 1_000_000)
                .map(index -> new SplittableRandom(index).nextLong())
                .sorted()
                .toArray();
        long checksum = 0;
        for (int i = 0; i < keys.length; i++) checksum += (i + 1) * keys[i];
        assertThat(run("SampleSort", 3)).isEqualTo("sorted 1000000 keys, checksum " + checksum + "\n");
    }
}
