package io.hocket.collectives.algorithms;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.collectives.algorithms.Simulation.Rank;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Hosts;
import io.hocket.collectives.plan.Shape;
import io.hocket.collectives.plan.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Simulates collectives on ranks that are placed on hosts at random. `-Dseed=N` repeats a run.
class HierarchyTest {
    private static final long SEED = Long.getLong("seed", System.nanoTime());

    private final SplittableRandom random = new SplittableRandom(SEED);

    @ParameterizedTest
    @EnumSource
    void givesTheSerialResultOnAnyPlacement(Collective collective) {
        for (int trial = 0; trial < 150; trial++) {
            Call call = Call.random(collective, random.nextInt(2, 14), random);
            long[] places = randomPlaces(call.size());
            Hosts hosts = new Hosts(places);
            try {
                List<Rank> ranks = new Simulation(call, shape -> Hierarchy.plan(shape, hosts), random).run();
                if (collective != Collective.ALL_REDUCE) continue;
                for (Rank rank : ranks)
                    assertThat(rank.output()).isEqualTo(ranks.getFirst().output());
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "-Dseed=%d, %s on %s: %s".formatted(SEED, call, Arrays.toString(places), e.getMessage()), e);
            }
        }
    }

    private long[] randomPlaces(int size) {
        long[] places = random.longs(size, 0, random.nextInt(2, size + 2)).toArray();
        places[random.nextInt(size)] = -1;
        if (random.nextBoolean()) Arrays.sort(places);
        return places;
    }

    @Test
    void aMeetingGivesEveryRankEveryRecordOnceAndInOrder() {
        for (int trial = 0; trial < 300; trial++) {
            Hosts hosts = new Hosts(randomPlaces(random.nextInt(2, 40)));
            List<Integer> hostByHost = IntStream.range(0, hosts.count())
                    .boxed()
                    .flatMap(host -> hosts.ranksOf(host).stream())
                    .toList();

            Meeting<List<Integer>> meeting = new Meeting<>(
                    hosts,
                    List::of,
                    (left, right) ->
                            Stream.concat(left.stream(), right.stream()).toList());

            assertThat(meeting.records).as("-Dseed=%d", SEED).containsOnly(hostByHost);
        }
    }

    /// docs/network.md quotes these.
    @Test
    void costsAtAThousandHostsOf64Ranks() {
        Hosts hosts =
                new Hosts(LongStream.range(0, 1024 * 64).map(rank -> rank / 64).toArray());

        Meeting<Integer> barrier = new Meeting<>(hosts, _ -> 1, Integer::sum);
        assertThat(barrier.records).containsOnly(65_536);
        assertThat(List.of(barrier.networkMessages, barrier.localMessages)).containsExactly(10_240, 129_024);
        assertThat(Collections.max(barrier.networkHops)).isEqualTo(10);

        assertThat(networkSends(Collective.BROADCAST, 64 * 1024, hosts)).containsExactly(1023L, 10L);
        assertThat(networkSends(Collective.ALL_REDUCE, 64 * 1024, hosts)).containsExactly(10_240L, 10L);
        assertThat(networkSends(Collective.ALL_GATHER, 1, hosts)).containsExactly(10_240L, 10L);
    }

    /// Returns the messages that cross the network, and the most hosts that one rank sends to.
    private static List<Long> networkSends(Collective collective, long bytes, Hosts hosts) {
        long messages = 0;
        long mostPeers = 0;
        for (int rank = 0; rank < 1024 * 64; rank += 64) { // Only heads cross it, as the first other rank shows.
            List<Integer> peers = remotePeers(collective, bytes, hosts, rank);
            assertThat(remotePeers(collective, bytes, hosts, rank + 1)).isEmpty();
            messages += peers.size();
            mostPeers = Math.max(mostPeers, peers.stream().distinct().count());
        }
        return List.of(messages, mostPeers);
    }

    private static List<Integer> remotePeers(Collective collective, long bytes, Hosts hosts, int rank) {
        Shape shape = new Shape(collective, rank, 1024 * 64, 0, bytes, 1, false, null, null, false, true);
        return Hierarchy.plan(shape, hosts).steps().stream()
                .filter(step -> step instanceof Step.Send send && hosts.hostOf(send.peer()) != hosts.hostOf(rank))
                .map(step -> ((Step.Send) step).peer())
                .toList();
    }

    /// Takes every rank through its [Turn]s.
    private static final class Meeting<T> {
        private record Sent<T>(T value, int hops) {}

        final List<T> records = new ArrayList<>();
        final List<Integer> networkHops = new ArrayList<>();
        int networkMessages;
        int localMessages;

        Meeting(Hosts hosts, IntFunction<T> own, BinaryOperator<T> merge) {
            int size = IntStream.range(0, hosts.count())
                    .map(host -> hosts.ranksOf(host).size())
                    .sum();
            List<Deque<Turn>> turns = new ArrayList<>();
            Deque<Integer> runnable = new ArrayDeque<>();
            Map<List<Integer>, Sent<T>> inFlight = new HashMap<>();
            for (int rank = 0; rank < size; rank++) {
                records.add(own.apply(rank));
                networkHops.add(0);
                turns.add(new ArrayDeque<>(Turn.of(rank, hosts)));
                runnable.add(rank);
            }
            while (!runnable.isEmpty()) {
                int rank = runnable.remove();
                for (Turn turn;
                        (turn = turns.get(rank).peek()) != null;
                        turns.get(rank).remove()) {
                    if (turn.kind() == Turn.Kind.SEND) {
                        int hop = hosts.hostOf(turn.peer()) == hosts.hostOf(rank) ? 0 : 1;
                        networkMessages += hop;
                        localMessages += 1 - hop;
                        inFlight.put(
                                List.of(rank, turn.peer()), new Sent<>(records.get(rank), networkHops.get(rank) + hop));
                        runnable.add(turn.peer());
                        continue;
                    }
                    Sent<T> sent = inFlight.remove(List.of(turn.peer(), rank));
                    if (sent == null) break;
                    T held = records.get(rank);
                    records.set(
                            rank,
                            switch (turn.kind()) {
                                case MERGE_LEFT -> merge.apply(sent.value, held);
                                case MERGE_RIGHT -> merge.apply(held, sent.value);
                                default -> sent.value;
                            });
                    networkHops.set(rank, Math.max(networkHops.get(rank), sent.hops));
                }
            }
            assertThat(turns).allMatch(Deque::isEmpty);
            assertThat(inFlight).isEmpty();
        }
    }
}
