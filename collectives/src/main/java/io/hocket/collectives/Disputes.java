package io.hocket.collectives;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.Blocks;
import io.hocket.HocketException;
import io.hocket.Type;
import io.hocket.collectives.plan.Collective;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.Spans;
import io.hocket.core.reduce.Names;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/// Finds and explains disagreements between ranks.
///
/// On a board, a call with per-rank counts posts what it will send to each rank, and each checks that against what it
/// expects.
/// After that round, or one whose stamps differ, comes a round of statements in words, so that every rank can report
/// both sides.
@SuppressWarnings("EnumOrdinal") // All ranks run the same build.
final class Disputes {
    private static final int STATEMENT_BYTES = 1000;
    private static final int OUTLINE_OFFSET = STATEMENT_BYTES - Long.BYTES;
    private static final int TYPE_BITS = 4;

    private Disputes() {}

    static void postCounts(Board board, long signature, Call call) {
        long table = board.nextPayload(tableBytes(board));
        for (int member = 0; member < board.size(); member++) {
            Native.putLong(table + (long) member * Long.BYTES, offerTo(call, member));
        }
        board.post(signature);
    }

    /// Returns how another rank's counts differ from this one's, or an empty string.
    static String compareCounts(Board board, Call call) {
        long bytes = tableBytes(board);
        long column = board.firstPayload(bytes) + (long) board.rank() * Long.BYTES;
        return compareCounts(
                call,
                board.rank(),
                board.size(),
                member -> Native.getLong(column + member * board.payloadStride(bytes)));
    }

    /// @param offers each rank's [#offerTo] this one
    static String compareCounts(Call call, int rank, int size, IntToLongFunction offers) {
        for (int member = 0; member < size; member++) {
            long offered = offers.applyAsLong(member);
            long expected = amount(expectedFrom(call, member), call.type);
            if (offered != expected) {
                return "in %s, rank %d has %s for rank %d, which expects %s"
                        .formatted(call.describe(), member, describe(offered), rank, describe(expected));
            }
        }
        return "";
    }

    /// Returns the count and the type of what this rank has for another.
    static long offerTo(Call call, int member) {
        return amount(sentTo(call, member), call.type);
    }

    /// Returns this rank's term of a sum that is zero if all counts match, and otherwise all but certainly is not.
    static long balance(Call call, int rank, int size) {
        long balance = 0;
        for (int member = 0; member < size; member++) {
            balance += hash(rank, member, offerTo(call, member))
                    - hash(member, rank, amount(expectedFrom(call, member), call.type));
        }
        return balance;
    }

    private static long hash(int from, int to, long amount) {
        return Names.mix(Names.mix(Names.mix((long) from << 32 | to) + amount));
    }

    private static long tableBytes(Board board) {
        return (long) board.size() * Long.BYTES;
    }

    private static long sentTo(Call call, int member) {
        boolean onlyToRoot = call.collective == Collective.GATHER;
        return share(call.in == null ? 0 : call.count, call.inBlocks, member, onlyToRoot && member != call.root);
    }

    private static long expectedFrom(Call call, int member) {
        boolean onlyFromRoot = call.collective == Collective.SCATTER;
        return share(call.out == null ? 0 : call.count, call.outBlocks, member, onlyFromRoot && member != call.root);
    }

    private static long share(long own, @Nullable Blocks blocks, int member, boolean none) {
        return none ? 0 : blocks == null ? own : blocks.count(member);
    }

    private static long amount(long count, Type type) {
        return count == 0 ? 0 : count << TYPE_BITS | type.ordinal();
    }

    private static String describe(long amount) {
        Type type = Type.values()[(int) amount & ((1 << TYPE_BITS) - 1)];
        return amount == 0 ? "0 elements" : (amount >>> TYPE_BITS) + " " + type + " elements";
    }

    /// Starts the round of statements. The signature is the statement's length, so the ranks "agree" if all are empty.
    static void postStatement(Board board, Call call, String statement) {
        long address = board.nextPayload(STATEMENT_BYTES);
        Native.putLong(address + OUTLINE_OFFSET, outline(call));
        board.post(writeText(address, OUTLINE_OFFSET, statement));
    }

    /// Returns a hash of what [DisagreementException#hasSameOutline] compares.
    static long outline(Call call) {
        int flags = (call.blocking ? 1 : 0) | (call.uneven ? 2 : 0);
        return Names.mix(Names.mix((long) call.root << 32 | call.collective.ordinal() << 2 | flags));
    }

    private static boolean haveSameOutline(Board board) {
        long first = board.firstPayload(STATEMENT_BYTES) + OUTLINE_OFFSET;
        for (int member = 1; member < board.size(); member++) {
            long theirs = Native.getLong(first + member * board.payloadStride(STATEMENT_BYTES));
            if (theirs != Native.getLong(first)) return false;
        }
        return true;
    }

    /// Writes as much of a text as there is room for, and returns its length.
    static int writeText(long address, int roomBytes, String text) {
        int length = 0;
        if (!text.isEmpty()) {
            byte[] bytes = text.getBytes(UTF_8);
            length = Math.min(bytes.length, roomBytes - Long.BYTES);
            Spans.ofArray(bytes, length, Type.BYTE).read(0, address + Long.BYTES, length);
        }
        Native.putLong(address, length);
        return length;
    }

    /// Returns the failure that the round of statements shows, or null.
    ///
    /// @param dissenter the rank whose stamp differed in the round before, if any
    static @Nullable HocketException verdict(Board board, int dissenter) {
        int rank = board.rank();
        if (dissenter != Board.NOBODY)
            return overCall(
                    rank, statement(board, rank), dissenter, statement(board, dissenter), haveSameOutline(board));
        String complaint = statement(board, rank);
        if (complaint.isEmpty() && board.dissenter() != Board.NOBODY) complaint = statement(board, board.dissenter());
        return complaint.isEmpty() ? null : overCounts(complaint);
    }

    static HocketException overCall(int rank, String own, int dissenter, String theirs, boolean sameOutline) {
        return new DisagreementException(
                "rank %d called %s, but rank %d called %s".formatted(rank, own, dissenter, theirs), sameOutline);
    }

    static HocketException overCounts(String complaint) {
        return new DisagreementException(complaint, false);
    }

    private static String statement(Board board, int member) {
        return readText(board.firstPayload(STATEMENT_BYTES) + member * board.payloadStride(STATEMENT_BYTES));
    }

    static String readText(long address) {
        int length = (int) Native.getLong(address);
        if (length == 0) return "";
        byte[] text = new byte[length];
        Spans.ofArray(text, length, Type.BYTE).write(0, address + Long.BYTES, length);
        return new String(text, UTF_8);
    }
}
