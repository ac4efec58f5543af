package io.hocket.collectives;

import io.hocket.Type;
import io.hocket.collectives.plan.Collective;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Native;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Operator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Calls that are too large for one round on the [Board], a piece in each round; for p ranks with n bytes in a block.
///
/// Idea: what many ranks need is written once and read by all, where messages would stage a copy for each. In a
/// reduction a piece has a slice for each rank, which folds it in rank order and posts the result with its next piece.
/// Cost: a round for each piece, and one more in a reduction. A rank writes n bytes, or n + n/p in a reduction, and
/// reads at most 2n, or pn in an allgather.
/// Use with more than two ranks. A piece is posted before its output is written, so it works in place.
final class BoardStream {
    private static final int LINE_BYTES = 64;

    private final Board board;
    private final Folder folder;
    private final int capacityBytes;

    private Collective collective = Collective.BROADCAST;
    private Type type = Type.BYTE;
    private int root;
    private long bytes;
    private long sliceBytes;
    private long pieceBytes;
    /// Where the current round's piece starts.
    private long at;

    BoardStream(Board board, Folder folder) {
        this.board = board;
        this.folder = folder;
        this.capacityBytes = Board.capacityBytes(board.size());
    }

    static boolean supports(Collective collective, int size, int recordBytes) {
        return switch (collective) {
            case BROADCAST, ALL_GATHER -> true;
            case REDUCE, ALL_REDUCE -> mostGrainsInSlice(size, recordBytes) > 0;
            default -> false;
        };
    }

    /// Slices are whole records, and whole cache lines if they can be.
    private static int grainBytes(int recordBytes) {
        return LINE_BYTES % recordBytes == 0 ? LINE_BYTES : recordBytes;
    }

    private static int mostGrainsInSlice(int size, int recordBytes) {
        return Board.capacityBytes(size) / (size + 1) / grainBytes(recordBytes);
    }

    /// Readies the first round of a call that is not empty.
    void begin(Collective kind, Type elementType, int recordBytes, int rootRank, long blockBytes) {
        collective = kind;
        type = elementType;
        root = rootRank;
        bytes = blockBytes;
        at = 0;
        pieceBytes = capacityBytes;
        if (!folds()) return;
        long grains = Math.ceilDiv(bytes, (long) board.size() * grainBytes(recordBytes));
        long pieces = Math.ceilDiv(grains, mostGrainsInSlice(board.size(), recordBytes));
        sliceBytes = Math.ceilDiv(grains, pieces) * grainBytes(recordBytes);
        pieceBytes = board.size() * sliceBytes;
    }

    private boolean folds() {
        return collective == Collective.REDUCE || collective == Collective.ALL_REDUCE;
    }

    /// Writes this rank's piece for the round that it is about to post.
    void write(@Nullable Memory in) {
        if (in != null) in.read(at, board.nextPayload(capacityBytes), length(at, pieceBytes));
    }

    /// Takes what this rank needs from a round in which all have met, and returns whether that was the last.
    boolean read(@Nullable Memory out, @Nullable Operator op) {
        long first = board.firstPayload(capacityBytes);
        long stride = board.payloadStride(capacityBytes);
        if (folds()) return readReduction(out, Objects.requireNonNull(op), first, stride);
        long length = length(at, pieceBytes);
        if (out != null && collective == Collective.BROADCAST) {
            out.write(at, first + root * stride, length);
        } else if (out != null) {
            for (int member = 0; member < board.size(); member++) {
                out.write(member * bytes + at, first + member * stride, length);
            }
        }
        at += pieceBytes;
        return at >= bytes;
    }

    /// A rank's payload is its piece, followed by its slice of the result of the piece before.
    private boolean readReduction(@Nullable Memory out, Operator op, long first, long stride) {
        for (int member = 0; out != null && at > 0 && member < board.size(); member++) {
            long sliceAt = at - pieceBytes + member * sliceBytes;
            out.write(sliceAt, first + member * stride + pieceBytes, length(sliceAt, sliceBytes));
        }
        if (at >= bytes) return true;
        long own = board.rank() * sliceBytes;
        long result = board.nextPayload(capacityBytes) + pieceBytes;
        folder.foldAll(
                op, type, first + own, stride, board.size(), Native.MEMORY, result, length(at + own, sliceBytes));
        at += pieceBytes;
        return false;
    }

    private long length(long from, long most) {
        return Math.clamp(bytes - from, 0, most);
    }
}
