package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.hocket.Comm;
import io.hocket.Grid;
import io.hocket.Group;
import io.hocket.Hocket;
import io.hocket.HocketException;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.Span;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/// The programs that [CommunicatorsTest] launches.
final class CommunicatorPrograms {
    private CommunicatorPrograms() {}

    /// Makes, uses and closes every kind of communicator, on six ranks.
    static final class Kinds {
        private final Comm world;
        private final int rank;
        private final long seed;

        private Kinds(Comm world, long seed) {
            this.world = world;
            this.rank = world.rank();
            this.seed = seed;
        }

        static void check(Comm world, long seed) {
            Kinds kinds = new Kinds(world, seed);
            kinds.duplicate();
            kinds.split();
            kinds.create();
            kinds.grid();
            kinds.manyOpenAndClosedInDifferentOrders();
            kinds.closeLetsStartedCallsFinish();
            kinds.closeDropsMessages();
            kinds.useAfterClose();
        }

        private void duplicate() {
            try (Comm copy = world.duplicate()) {
                assertWorks(copy, 0, 1, 2, 3, 4, 5);
                Request onCopy = copy.startSend(Span.of(new int[] {1}), rank ^ 1, 0);
                Request onWorld = world.startSend(Span.of(new int[] {2}), rank ^ 1, 0);
                assertThat(receiveAny(world)).isEqualTo(2);
                assertThat(receiveAny(copy)).isEqualTo(1);
                Request.awaitAll(onCopy, onWorld);
            }
        }

        private void split() {
            try (Comm reversed = world.split(rank % 2, -rank);
                    Comm nested = reversed.split(reversed.rank() / 2, 0);
                    Comm tied = world.split(Integer.MAX_VALUE, rank < 3 ? Integer.MAX_VALUE : Integer.MIN_VALUE);
                    Comm alone = world.split(rank, 0);
                    Comm host = world.splitByHost()) {
                int odd = rank % 2;
                assertWorks(reversed, 4 + odd, 2 + odd, odd);
                assertWorks(nested, rank < 2 ? new int[] {rank} : new int[] {4 + odd, 2 + odd});
                assertWorks(tied, 3, 4, 5, 0, 1, 2);
                assertWorks(alone, rank);
                assertWorks(host, 0, 1, 2, 3, 4, 5);
            }
        }

        private void create() {
            Group all = world.group();
            Optional<Comm> some = world.create(all.include(5, 0).union(all.exclude(1, 2, 4)));
            assertThat(some.isPresent()).isEqualTo(rank == 5 || rank == 0 || rank == 3);
            some.ifPresent(comm -> assertWorks(comm, 5, 0, 3));
            some.ifPresent(Comm::close);

            int[] members = rank < 2 ? new int[] {1, 0} : new int[] {2, 3, 4, 5};
            try (Comm part = world.create(all.include(members)).orElseThrow()) {
                assertWorks(part, members);
                assertThatExceptionOfType(HocketException.class).isThrownBy(() -> part.create(all));
            }
            assertThat(world.create(all.include())).isEmpty();
        }

        private void grid() {
            try (Grid grid = world.grid(new int[] {0, 0}, new boolean[] {true, false});
                    Grid row = grid.subgrid(false, true);
                    Grid column = grid.subgrid(true, false)) {
                int y = rank / 2;
                int x = rank % 2;
                assertThat(grid.dimensions()).containsExactly(3, 2);
                assertThat(grid.coordinates()).containsExactly(y, x);
                assertThat(grid.coordinates(5)).containsExactly(2, 1);
                assertThat(grid.rankAt(-1, 1)).isEqualTo(5);
                assertThat(grid.shift(0, 1)).isEqualTo(new Grid.Shift((rank + 4) % 6, (rank + 2) % 6));
                assertThat(grid.shift(0, -4)).isEqualTo(new Grid.Shift((rank + 2) % 6, (rank + 4) % 6));
                assertThatExceptionOfType(HocketException.class).isThrownBy(() -> grid.rankAt(0, 2));

                Grid.Shift right = grid.shift(1, 1);
                assertThat(right)
                        .isEqualTo(
                                x == 0
                                        ? new Grid.Shift(Comm.NO_RANK, rank + 1)
                                        : new Grid.Shift(rank - 1, Comm.NO_RANK));
                int[] halo = {-1};
                grid.comm()
                        .sendReceive(
                                Span.of(new int[] {rank}), right.destination(), 0, Span.of(halo), right.source(), 0);
                assertThat(halo).containsExactly(x == 0 ? -1 : rank - 1);

                assertThat(row.dimensions()).containsExactly(2);
                assertWorks(row.comm(), 2 * y, 2 * y + 1);
                assertWorks(column.comm(), x, x + 2, x + 4);
                assertThat(column.rankAt(3)).isZero();
            }
            assertThatExceptionOfType(HocketException.class)
                    .isThrownBy(() -> world.grid(new int[] {4, 0}, new boolean[2]))
                    .withMessageContainingAll("4", "6");
        }

        /// Ranks come to have different ids free, and must still agree on one.
        private void manyOpenAndClosedInDifferentOrders() {
            List<Comm> open = new ArrayList<>();
            SplittableRandom own = new SplittableRandom(seed + rank);
            for (long round = 0; round < 100; round++) {
                Comm comm = world.duplicate();
                assertThat(comm.allReduce(round, Op.SUM)).isEqualTo(6 * round);
                open.add(comm);
                if (own.nextBoolean()) open.remove(own.nextInt(open.size())).close();
            }
            open.forEach(Comm::close);
        }

        private void closeLetsStartedCallsFinish() {
            long[] ones = new long[100_000];
            Arrays.fill(ones, 1);
            Request started;
            try (Comm copy = world.duplicate()) {
                started = copy.startAllReduce(Span.of(ones), Span.of(ones), Op.SUM);
            }
            started.await();
            assertThat(ones).containsOnly(6);
        }

        /// A later communicator, which may reuse the id, must not see what was never received.
        private void closeDropsMessages() {
            for (int round = 0; round < 20; round++) {
                try (Comm copy = world.duplicate()) {
                    Request wanted = copy.startSend(Span.of(new int[] {round}), rank ^ 1, 0);
                    assertThat(receiveAny(copy)).isEqualTo(round);
                    wanted.await();
                    copy.send(Span.of(new int[] {-1}), rank ^ 1, 0);
                }
            }
        }

        private void useAfterClose() {
            Comm closed = world.duplicate();
            closed.close();
            closed.close();
            try (Comm next = world.duplicate()) {
                Span span = Span.of(new int[1]);
                for (Runnable use : List.<Runnable>of(
                        closed::barrier,
                        closed::startBarrier,
                        closed::duplicate,
                        () -> closed.allReduce(1L, Op.SUM),
                        () -> closed.broadcastObject(String.class, "text", 0),
                        () -> closed.send(span, rank ^ 1, 0),
                        () -> closed.receive(span, rank ^ 1, 0),
                        () -> closed.tryProbe(Comm.ANY_SOURCE, Comm.ANY_TAG))) {
                    assertThatExceptionOfType(HocketException.class)
                            .isThrownBy(use::run)
                            .withMessageContaining("closed");
                }
                assertWorks(next, 0, 1, 2, 3, 4, 5);
            }
        }

        /// Checks the members, given by their ranks in the world, and then messages and every collective.
        private void assertWorks(Comm comm, int... members) {
            assertThat(comm.group()).isEqualTo(world.group().include(members));
            assertThat(comm.size()).isEqualTo(members.length);
            assertThat(members[comm.rank()]).isEqualTo(rank);

            int previous = Math.floorMod(comm.rank() - 1, comm.size());
            int[] token = {rank};
            int source = comm.sendReceive(
                            Span.of(token), (comm.rank() + 1) % comm.size(), 0, Span.of(token), Comm.ANY_SOURCE, 0)
                    .source();
            assertThat(source).isEqualTo(previous);
            assertThat(token).containsExactly(members[previous]);

            SplittableRandom agreed = new SplittableRandom(seed + Arrays.hashCode(members));
            CollectiveCall.runEveryForm(comm, 8, agreed);
            CollectiveCall.runEveryForm(comm, 20_000, agreed);
        }

        private static int receiveAny(Comm comm) {
            int[] value = new int[1];
            comm.receive(Span.of(value), Comm.ANY_SOURCE, Comm.ANY_TAG);
            return value[0];
        }
    }

    /// Makes, uses and closes 100,000 communicators, and checks that the process has not grown.
    static final class Churn {
        private static final int ROUNDS = 100_000;
        private static final int WARM_UP_ROUNDS = 3_000;

        private record Footprint(long descriptors, long sharedMappings, long heapBytes) {
            static Footprint measure(Comm world) throws IOException {
                world.barrier();
                System.gc();
                try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"));
                        Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
                    return new Footprint(
                            descriptors.count(),
                            mappings.filter(line -> line.matches("\\S+ ...s .*"))
                                    .count(),
                            ManagementFactory.getMemoryMXBean()
                                    .getHeapMemoryUsage()
                                    .getUsed());
                }
            }
        }

        static void main() {
            Hocket.run(world -> {
                churn(world, WARM_UP_ROUNDS);
                Footprint.measure(world); // Measuring loads classes of its own.
                Footprint before = Footprint.measure(world);
                churn(world, ROUNDS);
                Footprint after = Footprint.measure(world);

                // The slack is for what the JVM opens by itself, and is far less than one object a round.
                assertThat(after.descriptors()).isLessThanOrEqualTo(before.descriptors() + 4);
                assertThat(after.sharedMappings()).isLessThanOrEqualTo(before.sharedMappings() + 4);
                assertThat(after.heapBytes()).isLessThanOrEqualTo(before.heapBytes() + 10L * ROUNDS);
                if (world.rank() == 0) System.out.println("passed");
            });
        }

        private static void churn(Comm world, int rounds) {
            for (int round = 0; round < rounds; round++) {
                try (Comm comm = switch (round % 3) {
                    case 0 -> world.duplicate();
                    case 1 -> world.split(0, -world.rank());
                    default -> world.create(world.group()).orElseThrow();
                }) {
                    assertThat(comm.allReduce((long) round, Op.SUM)).isEqualTo((long) round * world.size());
                }
            }
        }
    }
}
