package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.collectives.algorithms.Algorithm;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Shape;
import io.hocket.core.Component;
import io.hocket.system.CollectiveCall.Form;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/// What the ranks of [CollectivesTest] do.
final class CollectivePrograms {
    private static final int KIB = 1024;
    static final String ALGORITHM = "hocket.collectives.algorithm";

    private CollectivePrograms() {}

    /// Forces an algorithm on the communicators that are made from now on. That saves launching a job for each.
    private static void force(String algorithm) {
        System.setProperty(ALGORITHM, algorithm);
    }

    /// Compares every collective with its serial result.
    static final class Results {
        /// Takes a seed.
        static void main(String[] args) {
            Hocket.run(world -> {
                check(world, Long.parseLong(args[0]), Component.AUTOMATIC, List.of(world.size()));
                world.barrier();
                if (world.rank() == 0) System.out.println("passed");
            });
        }

        static void check(Comm world, long seed, String algorithm, List<Integer> sizes) throws InterruptedException {
            force(algorithm);
            for (Comm comm : divide(world, sizes)) {
                try (comm) {
                    check(comm, new SplittableRandom(seed + algorithm.hashCode() + comm.size()));
                }
            }
        }

        /// Each communicator takes the next ranks, going round, so that several work side by side.
        static List<Comm> divide(Comm world, List<Integer> sizes) {
            List<Comm> joined = new ArrayList<>();
            int first = 0;
            for (int size : sizes) {
                int place = Math.floorMod(world.rank() - first, world.size());
                Comm comm = world.split(place < size ? 1 : 0, place);
                if (place < size) joined.add(comm);
                else comm.close();
                first += size;
            }
            return joined;
        }

        private static void check(Comm comm, SplittableRandom agreed) throws InterruptedException {
            barrierHoldsEveryRank(comm);
            everyFormAndSize(comm, agreed);
            if (comm.size() <= 3) everyOperation(comm, agreed); // More ranks would only repeat the same loops.
            long size = comm.size();
            assertThat(comm.allReduce(comm.rank() + 1L, Op.SUM)).isEqualTo(size * (size + 1) / 2);
            assertThat(comm.allReduce(comm.rank() + 0.5, Op.MAX)).isEqualTo(size - 0.5);
        }

        /// The ranks of one host share the clock of `nanoTime`.
        private static void barrierHoldsEveryRank(Comm world) throws InterruptedException {
            for (int late = 0; late < 2 * world.size(); late++) {
                if (world.rank() == late / 2) Thread.sleep(Duration.ofMillis(5));
                long entered = System.nanoTime();
                if (late % 2 == 0) world.barrier();
                else world.startBarrier().await();
                long left = System.nanoTime();
                assertThat(left).isGreaterThanOrEqualTo(world.allReduce(entered, Op.MAX));
            }
        }

        private static void everyFormAndSize(Comm world, SplittableRandom agreed) {
            for (Form form : Form.values()) {
                if (!isForced(form, world.size())) continue;
                for (int bytes : new int[] {0, 1, agreed.nextInt(200), agreed.nextInt(8 * KIB), 150 * KIB}) {
                    CollectiveCall.random(world, form, bytes, agreed).run();
                    CollectiveCall.random(world, form, bytes, agreed).start().run();
                }
                CollectiveCall large = CollectiveCall.wide(world, form, agreed.nextInt(2048 * KIB, 3072 * KIB), agreed);
                if (agreed.nextBoolean()) large.run();
                else large.start().run();
            }
        }

        /// Where a forced algorithm does not apply, the default choice would only be tested again.
        private static boolean isForced(Form form, int ranks) {
            String forced = System.getProperty(ALGORITHM);
            Collective collective = Collective.valueOf(form.even().name());
            Shape shape = new Shape(collective, 0, ranks, 0, 1, 1, form.isUneven(), null, null, false, true);
            if (forced.equals("board")) return !form.isUneven();
            return forced.equals(Component.AUTOMATIC)
                    || Algorithm.valueOf(forced.toUpperCase(Locale.ROOT)).supports(shape);
        }

        private static void everyOperation(Comm world, SplittableRandom agreed) {
            for (var operations : List.of(CollectiveOperation.BUILT_IN, CollectiveOperation.USERS)) {
                for (CollectiveOperation operation : operations) {
                    for (int bytes : new int[] {8, 3 * KIB + agreed.nextInt(64)}) {
                        new CollectiveCall(world, Form.ALL_REDUCE, operation, bytes, agreed.nextLong()).run();
                    }
                }
            }
        }
    }

    /// Prints a digest of sums that round, made while the ranks arrive in an order that differs from run to run.
    static final class Bits {
        static void main(String[] args) {
            Hocket.run(world -> {
                for (String algorithm : List.of(Component.AUTOMATIC, "direct", "doubling")) {
                    force(algorithm);
                    try (Comm comm = world.duplicate()) {
                        printDigests(comm, new SplittableRandom(Long.parseLong(args[0]) + world.rank()));
                    }
                }
            });
        }

        private static void printDigests(Comm comm, SplittableRandom values) throws InterruptedException {
            SplittableRandom delays = new SplittableRandom();
            List<Integer> digests = new ArrayList<>();
            for (int count : new int[] {1, 3, 100, 5_000, 300_000}) {
                double[] in = values.doubles(count)
                        .map(x -> Math.scalb(x - 0.5, values.nextInt(-8, 8)))
                        .toArray();
                double[] out = new double[count];
                Thread.sleep(Duration.ofMillis(delays.nextInt(5)));
                comm.allReduce(Span.of(in), Span.of(out), Op.SUM);
                assertThat(comm.allGatherObjects(Integer.class, Arrays.hashCode(out)))
                        .containsOnly(Arrays.hashCode(out));
                digests.add(Arrays.hashCode(out));
                comm.reduce(Span.of(in), Span.of(out), Op.SUM, 1);
                digests.add(Arrays.hashCode(out));
                comm.scan(Span.of(in), Span.of(out), Op.SUM);
                digests.add(Arrays.hashCode(out));
            }
            List<String> all = comm.gatherObjects(String.class, digests.toString(), 0);
            if (comm.rank() == 0) System.out.println("digests " + all);
        }
    }

    /// Keeps many collectives going at once.
    static final class Concurrent {
        static void check(Comm world, SplittableRandom agreed) throws Exception {
            try (Comm other = world.duplicate()) {
                manyInFlight(List.of(world), agreed);
                manyInFlight(List.of(world, other), agreed);
                startedInOppositeOrders(world, other);
            }
            goesOnWithoutAWait(world);
            onThreads(world, Executors.newFixedThreadPool(3), agreed);
            onThreads(world, Executors.newVirtualThreadPerTaskExecutor(), agreed);
        }

        /// Each rank waits in an order of its own, and a blocking call comes in between.
        private static void manyInFlight(List<Comm> comms, SplittableRandom agreed) {
            List<Runnable> waits = new ArrayList<>();
            for (int bytes : new int[] {8, 200 * KIB, KIB}) {
                for (Form form : Form.values()) {
                    Comm comm = comms.get(agreed.nextInt(comms.size()));
                    waits.add(CollectiveCall.random(comm, form, bytes, agreed).start());
                }
                Request barrier = comms.getFirst().startBarrier();
                waits.add(barrier::await);
            }
            CollectiveCall.random(comms.getFirst(), Form.ALL_REDUCE, 8, agreed).run();
            Collections.shuffle(
                    waits,
                    new SplittableRandom(agreed.nextLong() + comms.getFirst().rank()));
            waits.forEach(Runnable::run);
        }

        private static void startedInOppositeOrders(Comm world, Comm other) {
            long[] sum = {1};
            long[] max = {world.rank()};
            List<Request> requests = new ArrayList<>();
            for (int turn = 0; turn < 2; turn++) {
                requests.add(
                        turn == world.rank() % 2
                                ? world.startAllReduce(Span.of(sum), Span.of(sum), Op.SUM)
                                : other.startAllReduce(Span.of(max), Span.of(max), Op.MAX));
            }
            requests.forEach(Request::await);
            assertThat(sum).containsExactly(world.size());
            assertThat(max).containsExactly(world.size() - 1);
        }

        /// Rank 0 waits for a message that is only sent once its collective has finished elsewhere.
        private static void goesOnWithoutAWait(Comm world) {
            long[] ones = new long[100_000];
            Arrays.fill(ones, 1);
            Request request = world.startAllReduce(Span.of(ones), Span.of(ones), Op.SUM);
            if (world.rank() == 0) world.receive(Span.of(new byte[1]), 1, 0);
            request.await();
            if (world.rank() == 1) world.send(Span.of(new byte[1]), 0, 0);
            assertThat(ones).containsOnly(world.size());
        }

        private static void onThreads(Comm world, ExecutorService threads, SplittableRandom agreed) throws Exception {
            List<Future<?>> results = new ArrayList<>();
            for (int thread = 0; thread < 3; thread++) {
                Comm comm = world.duplicate();
                SplittableRandom random = agreed.split();
                results.add(threads.submit(() -> {
                    try (comm;
                            Comm half = comm.split(comm.rank() % 2, 0)) {
                        CollectiveCall.runEveryForm(comm, 16, random);
                        CollectiveCall.runEveryForm(comm, 100 * KIB, random);
                        manyInFlight(List.of(comm), random);
                        CollectiveCall.runEveryForm(half, KIB, random);
                    }
                }));
            }
            threads.shutdown();
            for (Future<?> result : results) result.get();
        }
    }

    /// Sends objects of sizes that the receivers do not know.
    static final class ObjectCalls {
        record Item(int rank, String text, List<Double> values, Map<String, Thread.State> states) {
            static Item of(int rank, int scale) {
                return new Item(
                        rank,
                        "é𝄞\0".repeat(rank * scale),
                        Collections.nCopies(rank, rank / 2.0),
                        Map.of("state", Thread.State.NEW));
            }
        }

        static void check(Comm world) {
            for (int scale : new int[] {0, 3, 40_000}) {
                for (int root = 0; root < world.size(); root++) everyCollective(world, root, scale);
            }
            long[] array = {1, 2, 3};
            assertThat(world.broadcastObject(long[].class, world.rank() == 0 ? array : null, 0))
                    .isEqualTo(array);
        }

        private static void everyCollective(Comm world, int root, int scale) {
            List<Item> all = new ArrayList<>();
            for (int rank = 0; rank < world.size(); rank++) all.add(Item.of(rank, scale));
            Item own = all.get(world.rank());
            boolean isRoot = world.rank() == root;

            assertThat(world.broadcastObject(Item.class, isRoot ? own : null, root))
                    .isEqualTo(all.get(root));
            assertThat(world.gatherObjects(Item.class, own, root)).isEqualTo(isRoot ? all : List.of());
            assertThat(world.scatterObjects(Item.class, isRoot ? all : null, root))
                    .isEqualTo(own);
            assertThat(world.allGatherObjects(Item.class, own)).isEqualTo(all);
        }
    }

    /// Runs every collective, has every pair talk, and prints the shared memory that is then in use, the sum of
    /// the heaps' limits, and each rank's name.
    static final class Crowd {
        static void main(String[] args) {
            SplittableRandom agreed = new SplittableRandom(Long.parseLong(args[0]));
            Hocket.run(world -> {
                CollectiveCall.runEveryForm(world, 8, agreed);
                for (Form form : Form.values())
                    CollectiveCall.wide(world, form, 256 * KIB, agreed).run();
                MessageFootprintTest.exchangeWithAll(world);
                world.barrier();
                long heaps = world.allReduce(Runtime.getRuntime().maxMemory(), Op.SUM);
                if (world.rank() == 0) System.out.println(sharedMemoryInUse() + " " + heaps);
                System.out.println(world);
                world.barrier();
            });
        }

        /// Asks the file system, because back files have no names and are mapped far beyond what they hold.
        static long sharedMemoryInUse() throws IOException {
            FileStore store = Files.getFileStore(Path.of("/dev/shm"));
            return store.getTotalSpace() - store.getUnallocatedSpace();
        }
    }
}
