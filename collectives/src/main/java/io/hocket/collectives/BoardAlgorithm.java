package io.hocket.collectives;

import io.hocket.collectives.plan.Collective;
import io.hocket.core.memory.Memory;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Operator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Every collective by direct reads in the collective area, for p ranks with n bytes in a block.
///
/// Idea: each rank that has input posts all of it with its stamp, and then reads or folds what it needs from the
/// others' posts, in rank order. The round in which the ranks agree on the call also carries the data.
/// Cost: one round; a rank writes its input once and reads at most pn bytes.
/// Use for small n, where latency is all that counts. Input is posted before output is written, so it works in place.
final class BoardAlgorithm {
    private BoardAlgorithm() {}

    /// Returns how much a rank with input posts. A block that it would only copy back to itself stays off the board.
    static long postedBytes(Collective collective, int size, long blockBytes) {
        if (dealsBlocks(collective)) return Math.max(1, size - 1) * blockBytes;
        return collective == Collective.REDUCE_SCATTER ? size * blockBytes : blockBytes;
    }

    private static boolean dealsBlocks(Collective collective) {
        return collective == Collective.SCATTER || collective == Collective.ALL_TO_ALL;
    }

    /// Posts a call and its input, if this rank has any.
    static void post(
            Board board, long signature, Collective collective, @Nullable Memory in, long count, long postedBytes) {
        if (in != null) write(board.rank(), board.nextPayload(postedBytes), collective, in, count, postedBytes);
        if (postedBytes > Long.BYTES) board.post(signature, count);
        else board.post(signature);
    }

    static void write(int rank, long address, Collective collective, Memory in, long count, long postedBytes) {
        if (dealsBlocks(collective)) {
            long blockBytes = count * in.type().bytes();
            long below = rank * blockBytes;
            in.read(0, address, below);
            in.read(below + blockBytes, address + below, in.bytes() - below - blockBytes);
        } else {
            in.read(0, address, postedBytes);
        }
    }

    /// Fills `out` once the ranks have met and agreed.
    static void collect(
            Board board,
            Folder folder,
            Collective collective,
            @Nullable Memory in,
            Memory out,
            @Nullable Operator op,
            int root,
            long blockBytes,
            long postedBytes) {
        long first = board.firstPayload(postedBytes);
        long stride = board.payloadStride(postedBytes);
        read(board.rank(), board.size(), first, stride, folder, collective, in, out, op, root, blockBytes);
    }

    /// Fills `out` from posts that lie `stride` apart.
    static void read(
            int rank,
            int size,
            long first,
            long stride,
            Folder folder,
            Collective collective,
            @Nullable Memory in,
            Memory out,
            @Nullable Operator op,
            int root,
            long blockBytes) {
        if (op != null) {
            int operands = size;
            if (collective == Collective.SCAN) operands = rank + 1;
            else if (collective == Collective.EXCLUSIVE_SCAN) operands = rank;
            else if (collective == Collective.REDUCE_SCATTER) first += rank * blockBytes;
            if (operands > 0) folder.foldAll(op, out.type(), first, stride, operands, out, 0, blockBytes);
            return;
        }
        if (blockBytes == 0) return;
        boolean dealt = dealsBlocks(collective);
        boolean fromRoot = collective == Collective.BROADCAST || collective == Collective.SCATTER;
        for (int member = fromRoot ? root : 0, last = fromRoot ? root : size - 1; member <= last; member++) {
            long at = fromRoot ? 0 : member * blockBytes;
            if (member == rank) {
                Memory.copy(Objects.requireNonNull(in), dealt ? rank * blockBytes : 0, out, at, blockBytes);
            } else {
                long block = !dealt ? 0 : rank < member ? rank : rank - 1;
                out.write(at, first + member * stride + block * blockBytes, blockBytes);
            }
        }
    }
}
