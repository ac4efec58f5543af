package io.hocket.system.cluster;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.Blocks;
import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Modex;
import io.hocket.Op;
import io.hocket.Port;
import io.hocket.PortName;
import io.hocket.ProcessInfo;
import io.hocket.RankFailedException;
import io.hocket.Request;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.Window;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// The programs of [NetworkTest]. The first argument names one.
final class Traffic {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /// Gives another result if operands change places.
    private static final Op DIGITS = Op.ofLongs("digits", false, (left, right) -> Long.parseLong(left + "" + right));

    private Traffic() {}

    static void main(String[] args) {
        Hocket.run(world -> {
            switch (args[0]) {
                case "features" -> features(world);
                case "half-done update" -> halfDoneUpdate(world);
                case "child" -> child(world);
                case "until" -> runUntil(world, Path.of(args[1]));
                case "serve" -> serve(world, Path.of(args[1]));
                case "call" -> call(world, Path.of(args[1]));
                default -> throw new IllegalArgumentException(args[0]);
            }
        });
    }

    /// For four ranks, two on each host.
    private static void features(Comm world) throws IOException {
        int rank = world.rank();
        assertThat(world.job().processes().world())
                .map(ProcessInfo::local)
                .containsExactly(rank < 2, rank < 2, rank >= 2, rank >= 2);
        try (Comm host = world.splitByHost();
                Comm byTurns = world.split(0, rank % 2);
                Comm three = world.split(rank == 0 ? 0 : 1, rank)) {
            assertThat(host.allGatherObjects(Integer.class, rank)).containsExactly(rank & 2, rank | 1);
            for (Comm comm : List.of(world, byTurns, three)) {
                // On each side of what fits in a meeting: of an all-to-all, a gather and a reduction.
                for (int count : new int[] {0, 1, 83, 84, 250, 251, 1000, 1001, 40_000}) collectives(comm, count);
            }
        }
        for (int round = 0; round < 20; round++) exchange(world, new Random(round), 300_000);
        sharedSpans(world);
        modex(world);
        mistakes(world);
        closedAndLeft(world);
        spawn(world);
        connections(world);
        assertThat(world.job().droppedStrays()).isZero();
        if (rank == 0) System.out.println("passed");
    }

    /// Rank 1 dies while it updates rank 0's memory. Rank 2, on another host, asks rank 0 for an update.
    private static void halfDoneUpdate(Comm world) {
        world.job().outliveFailures();
        Window window = world.allocateWindow(Type.LONG, 1);
        Span word = Span.of(new long[1]);
        if (world.rank() == 1) {
            for (int other = 0; other < 2; other++) world.receive(word, Comm.ANY_SOURCE, 0);
            Op fatal = Op.ofLongs("fatal", true, (_, _) -> {
                Runtime.getRuntime().halt(1);
                return 0;
            });
            window.accumulate(word, 0, 0, fatal);
        }
        world.send(word, 1, 0);
        assertThatThrownBy(() -> world.receive(word, 1, 0)).isInstanceOf(RankFailedException.class);
        if (world.rank() == 2) {
            assertThatThrownBy(() -> window.getAndAdd(1, 0, 0)).isInstanceOf(RankFailedException.class);
            System.out.println("passed");
        }
        world.shrink().barrier();
    }

    private static long[] pattern(int count, long seed) {
        return LongStream.range(0, count).map(index -> index * 31 + seed).toArray();
    }

    private static long[] sumOfPatterns(int count, int ranks) {
        return LongStream.range(0, count)
                .map(index -> index * 31 * ranks + ranks * (ranks - 1L) / 2)
                .toArray();
    }

    private static void collectives(Comm comm, int count) {
        int size = comm.size();
        int rank = comm.rank();
        int root = (count + 1) % size;
        long[] all = IntStream.range(0, size)
                .boxed()
                .flatMapToLong(other -> LongStream.of(pattern(count, other)))
                .toArray();
        long[] own = pattern(count, rank);
        long[] out = own.clone();
        long[] wide = new long[size * count];

        comm.broadcast(Span.of(out), root);
        assertThat(out).isEqualTo(pattern(count, root));
        comm.allReduce(Span.of(own), Span.of(out), Op.SUM);
        assertThat(out).isEqualTo(sumOfPatterns(count, size));
        out = own.clone();
        comm.reduce(Span.of(out), Span.of(out), Op.SUM, root);
        assertThat(out).isEqualTo(rank == root ? sumOfPatterns(count, size) : own);
        comm.scan(Span.of(own), Span.of(out), Op.SUM);
        assertThat(out).isEqualTo(sumOfPatterns(count, rank + 1));
        out = own.clone();
        comm.exclusiveScan(Span.of(out), Span.of(out), Op.SUM);
        assertThat(out).isEqualTo(rank == 0 ? own : sumOfPatterns(count, rank));
        comm.reduceScatter(Span.of(all), Span.of(out), Op.SUM);
        assertThat(out).isEqualTo(LongStream.of(own).map(term -> term * size).toArray());
        comm.gather(Span.of(own), Span.of(wide), root);
        assertThat(wide).isEqualTo(rank == root ? all : new long[wide.length]);
        comm.allGather(Span.of(own), Span.of(wide));
        assertThat(wide).isEqualTo(all);
        comm.scatter(Span.of(all), Span.of(out), root);
        assertThat(out).isEqualTo(own);
        Arrays.fill(wide, 0);
        long[] counts = LongStream.generate(() -> count).limit(size).toArray();
        comm.startGather(Span.of(own), Span.of(wide), Blocks.of(counts), root).await();
        if (rank == root) assertThat(wide).isEqualTo(all);
        comm.allToAll(Span.of(all), Span.of(wide));
        assertThat(Arrays.copyOfRange(wide, root * count, (root + 1) * count)).isEqualTo(own);
        assertThat(comm.allReduce(rank + 1L, DIGITS)).asString().isEqualTo("1234".substring(0, size));
    }

    /// Sends a run of messages to the rank half way round, most of them small, and checks the ones that come.
    private static void exchange(Comm world, Random random, int longestCount) {
        int other = (world.rank() + world.size() / 2) % world.size();
        int[] counts = random.ints(60, 0, 40)
                .map(count -> count == 0 ? random.nextInt(longestCount) : count)
                .toArray();
        long seed = random.nextInt();
        Request[] sends = new Request[counts.length];
        Arrays.setAll(
                sends, index -> world.startSend(Span.of(pattern(counts[index], seed + index + other)), other, index));
        for (int index = 0; index < counts.length; index++) {
            long[] data = new long[counts[index]];
            assertThat(world.receive(Span.of(data), other, Comm.ANY_TAG).tag()).isEqualTo(index);
            assertThat(data).isEqualTo(pattern(data.length, seed + index + world.rank()));
        }
        Request.awaitAll(sends);
    }

    private static void sharedSpans(Comm world) {
        int count = 100_000;
        try (SharedSpan out = world.allocate(Type.LONG, count);
                SharedSpan in = world.allocate(Type.LONG, count)) {
            out.segment().orElseThrow().copyFrom(MemorySegment.ofArray(pattern(count, world.rank())));
            world.sendReceive(out, world.rank() ^ 2, 0, in, world.rank() ^ 2, 0);
            assertThat(in.segment().orElseThrow().toArray(JAVA_LONG)).isEqualTo(pattern(count, world.rank() ^ 2));
        }
    }

    private static void modex(Comm world) {
        Modex modex = world.job().modex();
        Modex.Key key = new Modex.Key("test", "network", "rank");
        modex.set(key, new byte[world.rank() * 100_000]);
        modex.exchange();
        for (ProcessInfo process : world.job().processes().world()) {
            assertThat(modex.get(process.name(), key).orElseThrow())
                    .hasSize(process.name().rank() * 100_000);
        }
    }

    private static void mistakes(Comm world) {
        boolean odd = world.rank() == 3;
        assertThatThrownBy(() -> world.allReduce(1L, odd ? Op.MAX : Op.SUM))
                .hasMessageContainingAll("disagree", "rank 3 called", "MAX", "SUM");
        assertThatThrownBy(() -> world.allGather(
                        Span.of(new int[odd ? 2 : 1]), Span.of(new int[5]), Blocks.of(1, 1, 1, odd ? 2 : 1)))
                .hasMessageContainingAll("disagree", "rank 3 has 2 INT elements", "expects 1 INT");
        assertThat(world.allReduce(1L, Op.SUM)).isEqualTo(4);
    }

    private static void closedAndLeft(Comm world) {
        try (Comm doomed = world.duplicate()) {
            if (world.rank() != 3)
                assertThatThrownBy(doomed::barrier).hasMessageContaining("rank 3, which has closed the communicator");
        }
        world.barrier();
    }

    private static void spawn(Comm world) {
        try (Intercomm children =
                        world.spawn(Launch.of(Traffic.class).args("child").hosts("host1"));
                Comm all = children.merge()) {
            assertThat(all.allReduce((long) all.rank(), Op.SUM)).isEqualTo(10);
            assertThat(all.allGatherObjects(
                                    String.class, world.job().processes().self().host())
                            .getLast())
                    .isEqualTo("host1");
            // The child then halts, and the ranks of both hosts must find out.
            assertThatThrownBy(all::barrier).isInstanceOf(RankFailedException.class);
            assertThatThrownBy(() -> children.receive(Span.of(new long[1]), 0, 0))
                    .isInstanceOf(RankFailedException.class);
        }
    }

    private static void child(Comm world) {
        Comm all = world.parent().orElseThrow().merge();
        all.allReduce((long) all.rank(), Op.SUM);
        all.allGatherObjects(String.class, world.job().processes().self().host());
        LockSupport.parkNanos(1_000_000_000);
        Runtime.getRuntime().halt(0);
    }

    private static void connections(Comm world) throws IOException {
        boolean serves = world.rank() < 2;
        try (Comm host = world.splitByHost();
                Port port = world.rank() == 0 ? world.job().openPort() : null) {
            if (port != null) port.publish("across");
            swapWith(
                    host,
                    serves
                            ? host.accept(port, 0, PATIENCE)
                            : host.connect(
                                    world.job().lookUp("across", PATIENCE).orElseThrow(), 0, PATIENCE));
            world.barrier();
        }
    }

    private static void swapWith(Comm own, Intercomm other) {
        try (other) {
            long[] data = pattern(50_000, own.rank());
            for (int round = 0; round < 200; round++) other.barrier();
            other.sendReceive(Span.of(data), own.rank(), 0, Span.of(data), own.rank(), 0);
            assertThat(data).isEqualTo(pattern(data.length, own.rank()));
        }
    }

    private static void serve(Comm world, Path file) throws IOException {
        try (Port port = world.job().openPort();
                ServerSocket server = new ServerSocket(0)) {
            Files.move(
                    Files.writeString(file.resolveSibling("unfinished"), port.name() + "\n" + server.getLocalPort()),
                    file);
            swapWith(world, world.accept(port, 0, PATIENCE));
            try (Socket socket = server.accept()) {
                swapWith(world, world.job().join(socket));
            }
        }
    }

    private static void call(Comm world, Path file) throws IOException {
        while (Files.notExists(file)) LockSupport.parkNanos(10_000_000);
        List<String> lines = Files.readAllLines(file);
        PortName port = PortName.parse(lines.getFirst());
        PortName guessed = new PortName(port.host(), port.pid(), port.key() + 1, port.route());
        try (Socket silent =
                new Socket(port.host(), Integer.parseInt(port.route().split("/", -1)[1]))) {
            assertThatThrownBy(() -> world.connect(guessed, 0, PATIENCE))
                    .hasMessageContaining("nothing there knows its key");
            swapWith(world, world.connect(port, 0, PATIENCE));
        }
        try (Socket socket = new Socket(port.host(), Integer.parseInt(lines.getLast()))) {
            swapWith(world, world.job().join(socket));
        }
    }

    /// Checks round after round until the file exists.
    private static void runUntil(Comm world, Path stop) {
        for (int round = 0; world.allReduce(Files.exists(stop) ? 1L : 0, Op.MAX) == 0; round++) {
            exchange(world, new Random(round), 2000);
            long[] sum = pattern(100, world.rank());
            world.allReduce(Span.of(sum), Span.of(sum), Op.SUM);
            assertThat(sum).isEqualTo(sumOfPatterns(sum.length, world.size()));
            if (world.rank() == 0) System.out.println("round " + round);
        }
    }
}
