package io.hocket.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Op;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.collectives.plan.Collective;
import io.hocket.core.memory.Memory;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Operator;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Plays every rank of a collective area on one thread, in a seeded order in which ranks run ahead of each other as
/// far as the protocol lets them, and compares with serial results.
class BoardSimulationTest {
    /// Neither commutative nor associative, so only rank order gives the serial result.
    private static final Operator HASH = Operator.checked(Op.ofInts("hash", false, (a, b) -> a * 31 + b), Type.INT, 1);

    /// @param dissenter a rank that calls with another root, or -1
    private record Round(Collective collective, int root, int count, int dissenter) {}

    private final Folder folder = new Folder();

    @ParameterizedTest(name = "{0} ranks, which is the seed too")
    @ValueSource(ints = {1, 2, 3, 4, 5, 8, 17, 64, 333, 1024})
    void everyCollectiveTakesOneRoundAndGivesTheSerialResult(int size) {
        Random random = new Random(size);
        List<Round> rounds = new ArrayList<>();
        for (int repeat = 0; repeat < Math.max(1, 60 / size); repeat++) {
            for (Collective collective : Collective.values()) {
                long most = Board.capacityBytes(size) / BoardAlgorithm.postedBytes(collective, size, Integer.BYTES);
                int count = random.nextInt(1 + (int) Math.min(most, size < 20 && random.nextBoolean() ? 3000 : 3));
                rounds.add(
                        new Round(collective, random.nextInt(size), collective == Collective.BARRIER ? 0 : count, -1));
            }
            if (size > 1) rounds.add(new Round(Collective.BROADCAST, 0, 1, random.nextInt(size)));
        }
        try (Arena arena = Arena.ofConfined()) {
            long area = arena.allocate(Board.bytesFor(size), 4096).address();
            List<Board> running = new ArrayList<>();
            for (int rank = 0; rank < size; rank++) running.add(new Board(area, rank, size));
            int[] posted = new int[size];
            int[] finished = new int[size];
            while (!running.isEmpty()) {
                Board board = running.get(random.nextInt(running.size()));
                int rank = board.rank();
                int number = finished[rank];
                if (posted[rank] == number) {
                    post(board, rounds.get(number), number);
                    posted[rank]++;
                } else if (board.hasMet()) {
                    assertThat(IntStream.of(posted).min().orElseThrow()).isGreaterThan(number);
                    check(board, rounds.get(number), number);
                    if (++finished[rank] == rounds.size()) running.remove(board);
                }
            }
        }
    }

    @ParameterizedTest(name = "{0} ranks, which is the seed too")
    @ValueSource(ints = {1, 2, 3, 5, 8, 17, 64, 333, 1024})
    void largeCallsStreamThroughInPiecesAndGiveTheSerialResult(int size) {
        Random random = new Random(size);
        int capacity = Board.capacityBytes(size);
        for (Collective collective : Collective.values()) {
            if (!BoardStream.supports(collective, size, Integer.BYTES)) continue;
            if (size > 64 && collective == Collective.ALL_GATHER) continue; // The outputs would fill gigabytes.
            for (int repeat = 0; repeat < Math.max(1, 20 / size); repeat++) {
                stream(new Round(collective, random.nextInt(size), 1 + random.nextInt(capacity), -1), size, random);
            }
        }
    }

    private void stream(Round call, int size, Random random) {
        long bytes = call.count * 4L;
        boolean folds = call.collective.name().contains("REDUCE");
        try (Arena arena = Arena.ofConfined()) {
            long area = arena.allocate(Board.bytesFor(size), 4096).address();
            int[] expected = expected(call, 0, 0, size);
            List<Streamer> running = new ArrayList<>();
            for (int rank = 0; rank < size; rank++) {
                Board board = new Board(area, rank, size);
                Streamer streamer = new Streamer(board, new BoardStream(board, folder), call, random.nextBoolean());
                streamer.stream.begin(call.collective, Type.INT, Integer.BYTES, call.root, bytes);
                running.add(streamer);
            }
            // A reduction leaves room for a slice of the result, and its slices are whole cache lines.
            long pieceBytes =
                    folds ? Board.capacityBytes(size) / (size + 1) / 64 * 64L * size : Board.capacityBytes(size);
            while (!running.isEmpty()) {
                Streamer streamer = running.get(random.nextInt(running.size()));
                if (!streamer.step(folds ? HASH : null)) continue;
                running.remove(streamer);
                assertThat(streamer.rounds).isEqualTo(Math.ceilDiv(bytes, pieceBytes) + (folds ? 1 : 0));
                if (streamer.out != null)
                    assertThat(Arrays.mismatch(streamer.output, expected))
                            .as("%s", call)
                            .isEqualTo(-1);
            }
        }
    }

    /// One rank of a streamed call.
    private static final class Streamer {
        final Board board;
        final BoardStream stream;
        final int[] output;
        final @Nullable Memory in;
        final @Nullable Memory out;
        long rounds;
        boolean posted;

        Streamer(Board board, BoardStream stream, Round call, boolean inPlace) {
            this.board = board;
            this.stream = stream;
            boolean gathers = call.collective == Collective.ALL_GATHER;
            boolean atRoot = board.rank() == call.root;
            output = new int[gathers ? call.count * board.size() : call.count];
            Memory whole = Memory.writable(Span.of(output));
            Memory input = input(board, call, 0);
            if (inPlace) {
                Memory own = whole.slice(gathers ? (long) board.rank() * call.count : 0, call.count);
                Memory.copy(input, 0, own, 0, own.bytes());
                input = own;
            }
            in = call.collective == Collective.BROADCAST && !atRoot ? null : input;
            out = call.collective == (atRoot ? Collective.BROADCAST : Collective.REDUCE) ? null : whole;
        }

        /// Posts or reads a round if it can, and returns whether the call has ended.
        boolean step(@Nullable Operator op) {
            if (posted && !board.hasMet()) return false;
            posted = !posted;
            if (!posted) return stream.read(out, op);
            stream.write(in);
            board.post(0);
            rounds++;
            return false;
        }
    }

    private static void post(Board board, Round round, int number) {
        long bytes = postedBytes(board, round);

        int root = board.rank() == round.dissenter ? 1 : round.root;
        long signature = Signature.of(round.collective, Type.INT, round.count, bytes > 8, root, 0, 0);
        BoardAlgorithm.post(board, signature, round.collective, input(board, round, number), round.count, bytes);
    }

    private static Memory input(Board board, Round round, int number) {
        String name = round.collective.name();
        int blocks = name.contains("SCATTER") || round.collective == Collective.ALL_TO_ALL ? board.size() : 1;
        return Memory.readable(Span.of(IntStream.range(0, blocks * round.count)
                .map(i -> value(number, board.rank(), i))
                .toArray()));
    }

    private void check(Board board, Round round, int number) {
        int rank = board.rank();
        if (round.dissenter >= 0) {
            assertThat(board.dissenter())
                    .isNotNegative()
                    .matches(other -> (other == round.dissenter) != (rank == round.dissenter));
            return;
        }
        assertThat(board.dissenter()).isEqualTo(Board.NOBODY);
        int n = round.count;
        int[] expected = expected(round, number, rank, board.size());
        String name = round.collective.name();
        Operator op = name.contains("REDUCE") || name.contains("SCAN") ? HASH : null;
        int[] output = new int[expected.length];
        Memory out = Memory.writable(Span.of(output));
        BoardAlgorithm.collect(
                board,
                folder,
                round.collective,
                input(board, round, number),
                out,
                op,
                round.root,
                n * 4L,
                postedBytes(board, round));
        assertThat(Arrays.mismatch(output, expected))
                .as("%s on rank %d", round, rank)
                .isEqualTo(-1);
    }

    private static int[] expected(Round round, int number, int rank, int size) {
        int n = round.count;
        return switch (round.collective) {
            case BARRIER, BROADCAST ->
                IntStream.range(0, n).map(i -> value(number, round.root, i)).toArray();
            case SCATTER ->
                IntStream.range(0, n)
                        .map(i -> value(number, round.root, rank * n + i))
                        .toArray();
            case GATHER, ALL_GATHER ->
                IntStream.range(0, n * size)
                        .map(i -> value(number, i / n, i % n))
                        .toArray();
            case ALL_TO_ALL ->
                IntStream.range(0, n * size)
                        .map(i -> value(number, i / n, rank * n + i % n))
                        .toArray();
            case REDUCE, ALL_REDUCE -> folded(number, size, 0, n);
            case REDUCE_SCATTER -> folded(number, size, rank * n, n);
            case SCAN -> folded(number, rank + 1, 0, n);
            case EXCLUSIVE_SCAN -> folded(number, rank, 0, n);
        };
    }

    private static int[] folded(int number, int ranks, int from, int count) {
        return IntStream.range(from, from + count)
                .map(i -> IntStream.range(0, ranks)
                        .map(rank -> value(number, rank, i))
                        .reduce(0, (a, b) -> a * 31 + b))
                .toArray();
    }

    private static long postedBytes(Board board, Round round) {
        return BoardAlgorithm.postedBytes(round.collective, board.size(), round.count * 4L);
    }

    private static int value(int round, int rank, int index) {
        return (round * 1031 + rank) * 100_003 + index + 1;
    }
}
