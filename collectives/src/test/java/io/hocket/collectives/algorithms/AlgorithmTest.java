package io.hocket.collectives.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.hocket.collectives.algorithms.Simulation.Rank;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Shape;
import io.hocket.collectives.plan.Step;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/// Simulates every algorithm on every collective that it supports. `-Dseed=N` repeats a run.
class AlgorithmTest {
    private static final long SEED = Long.getLong("seed", System.nanoTime());

    private final SplittableRandom random = new SplittableRandom(SEED);

    @BeforeAll
    static void printSeed() {
        System.out.println("AlgorithmTest: -Dseed=" + SEED);
    }

    static Stream<Arguments> supported() {
        return Arrays.stream(Algorithm.values())
                .flatMap(algorithm -> Arrays.stream(Collective.values())
                        .filter(collective -> algorithm.supports(evenShape(collective, 0, 4, 1)))
                        .map(collective -> Arguments.of(algorithm, collective)));
    }

    private static Shape evenShape(Collective collective, int rank, int size, long count) {
        return new Shape(collective, rank, size, 0, count, 8, false, null, null, false, true);
    }

    @ParameterizedTest
    @MethodSource("supported")
    void givesTheSerialResultWithinItsCostAndTheSameBitsInEveryRun(Algorithm algorithm, Collective collective) {
        for (int size = 1; size <= 33; size++) {
            for (int trial = 0; trial < (size <= 9 ? 30 : 2); trial++) {
                withCall(algorithm, collective, size, call -> {
                    List<Rank> first = simulate(algorithm, call);
                    List<Rank> second = simulate(algorithm, call);
                    for (Rank rank : first) {
                        assertThat(second.get(rank.id).output()).isEqualTo(rank.output());
                        assertThat(messages(second.get(rank.id).plan)).isEqualTo(messages(rank.plan));
                    }
                });
            }
        }
    }

    @ParameterizedTest
    @MethodSource("supported")
    void worksOnManyRanks(Algorithm algorithm, Collective collective) {
        for (int size : new int[] {63, 64, 65, random.nextInt(101, 400) | 1, 1024}) {
            withCall(algorithm, collective, size, call -> simulate(algorithm, call));
        }
    }

    @ParameterizedTest
    @MethodSource("supported")
    void twoRanksNeedNoScratchAndCopyOnlyTheirOwnBlock(Algorithm algorithm, Collective collective) {
        for (int trial = 0; trial < 40; trial++) {
            withCall(algorithm, collective, 2, call -> {
                for (Rank rank : simulate(algorithm, call)) {
                    boolean keepsOwnData = switch (collective) {
                        case GATHER, SCATTER -> rank.id == call.root();
                        case ALL_GATHER, ALL_TO_ALL -> true;
                        case SCAN -> rank.id == 0;
                        default -> false;
                    };
                    if (rank.shape.inPlace()) continue;
                    assertThat(rank.plan.scratchRecords()).isZero();
                    assertThat(rank.recordsCopied).isEqualTo(keepsOwnData ? call.count(rank.id, rank.id) : 0);
                }
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void directSupportsEveryShapeAndAllRanksAgreeOnTheOthers(Collective collective) {
        for (int trial = 0; trial < 50; trial++) {
            Call call = Call.random(collective, random.nextInt(1, 10), random);
            List<Shape> shapes = IntStream.range(0, call.size())
                    .mapToObj(rank -> call.shape(rank, random.nextBoolean(), random))
                    .toList();
            assertThat(shapes).allMatch(Algorithm.DIRECT::supports);
            for (Algorithm algorithm : Algorithm.values()) {
                assertThat(shapes.stream().map(algorithm::supports).distinct()).hasSize(1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void directNeedsLittleScratchForHugeData(Collective collective) {
        Plan plan = Algorithm.DIRECT.plan(evenShape(collective, 3, 8, 1L << 26));
        assertThat(plan.scratchRecords() * 8).isLessThan(2 << 20);
    }

    @Test
    void refusesAShapeThatItDoesNotSupport() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Algorithm.HALVING.plan(evenShape(Collective.GATHER, 0, 2, 1)))
                .withMessageContainingAll("halving", "GATHER");
    }

    private void withCall(Algorithm algorithm, Collective collective, int size, Consumer<Call> checks) {
        Call call;
        do call = Call.random(collective, size, random);
        while (!algorithm.supports(call.shape(0, false, random)));
        try {
            checks.accept(call);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("-Dseed=%d, %s, %s: %s".formatted(SEED, algorithm, call, e.getMessage()), e);
        }
    }

    private List<Rank> simulate(Algorithm algorithm, Call call) {
        List<Rank> ranks = new Simulation(call, algorithm::plan, random).run();
        Cost stated = Cost.stated(algorithm, call);
        List<Value> firstOutput = ranks.getFirst().output();
        for (Rank rank : ranks) {
            assertThat((long) rank.rounds).as("rounds").isLessThanOrEqualTo(stated.rounds());
            assertThat(rank.messagesSent).as("messages").isLessThanOrEqualTo(stated.messages());
            assertThat(rank.recordsSent).as("records sent").isLessThanOrEqualTo(stated.recordsSent());
            assertThat(rank.plan.scratchRecords()).as("scratch").isLessThanOrEqualTo(stated.scratch());
            if (call.collective() == Collective.ALL_REDUCE)
                assertThat(rank.output()).isEqualTo(firstOutput);
        }
        return ranks;
    }

    private static List<List<Long>> messages(Plan plan) {
        return plan.steps().stream()
                .filter(Step.Send.class::isInstance)
                .map(Step.Send.class::cast)
                .map(send -> List.of((long) send.peer(), send.source().count()))
                .toList();
    }
}
