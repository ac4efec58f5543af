package io.hocket.collectives;

import io.hocket.collectives.plan.Collective;
import io.hocket.core.memory.Memory;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Operator;
import org.jspecify.annotations.Nullable;

/// Every collective by direct reads in the collective area, for p ranks with n bytes in a block.
///
/// Idea: each rank that has input posts all of it with its stamp, and then reads or folds what it needs from the
/// others' posts, in rank order. The round in which the ranks agree on the call also carries the data.
/// Cost: one round; a rank writes its input once and reads at most pn bytes.
/// Use for small n, where latency is all that counts. Input is posted before output is written, so it works in place.
final class BoardAlgorithm {
    private BoardAlgorithm() {}

    /// Returns how much a rank with input posts.
    static long postedBytes(Collective collective, int size, long blockBytes) {
        boolean blockForEachRank = collective == Collective.SCATTER
                || collective == Collective.ALL_TO_ALL
                || collective == Collective.REDUCE_SCATTER;
        return blockForEachRank ? size * blockBytes : blockBytes;
    }

    /// Posts a call and its input, if this rank has any.
    static void post(Board board, long signature, @Nullable Memory in, long count, long postedBytes) {
        if (in != null) in.read(0, board.nextPayload(postedBytes), postedBytes);
        if (postedBytes > Long.BYTES) board.post(signature, count);
        else board.post(signature);
    }

    /// Fills `out` once the ranks have met and agreed.
    static void collect(
            Board board,
            Folder folder,
            Collective collective,
            Memory out,
            @Nullable Operator op,
            int root,
            long blockBytes,
            long postedBytes) {
        long first = board.firstPayload(postedBytes);
        long stride = board.payloadStride(postedBytes);
        if (postedBytes != blockBytes) first += board.rank() * blockBytes;
        if (op != null) {
            int operands = board.size();
            if (collective == Collective.SCAN) operands = board.rank() + 1;
            else if (collective == Collective.EXCLUSIVE_SCAN) operands = board.rank();
            if (operands > 0) folder.foldAll(op, out.type(), first, stride, operands, out, blockBytes);
        } else if (collective == Collective.BROADCAST || collective == Collective.SCATTER) {
            out.write(0, first + root * stride, blockBytes);
        } else {
            for (int member = 0; member < board.size(); member++) {
                out.write(member * blockBytes, first + member * stride, blockBytes);
            }
        }
    }
}
