package io.hocket.collectives;

import io.hocket.HocketException;
import io.hocket.Type;
import io.hocket.collectives.algorithms.Turn;
import io.hocket.collectives.plan.Hosts;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.Operation;
import io.hocket.core.engine.Receive;
import io.hocket.core.engine.Send;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.NativeBuffer;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Operator;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// One round of [Turn]s, in which ranks on several hosts merge a record.
///
///     offset  field     merged by
///          0  lowest    keeping the lower: a signature, a word, and the rank that gave them
///         24  highest   keeping the higher of the same
///         48  sum       adding
///         56  payload   a reduction's operation, or else OR; left out once ranks are seen to disagree
///
/// An empty message in a record's place says that its sender has closed the communicator.
final class Meeting {
    /// With its headers, this much fits in one jumbo frame, and takes less time than another round would.
    static final int MAX_PAYLOAD_BYTES = 8000;

    private static final int LOWEST = 0;
    private static final int HIGHEST = 24;
    private static final int WORD = 8;
    private static final int RANK = 16;
    private static final int SUM = 48;
    private static final int PAYLOAD = 56;
    private static final int RECORD_BYTES = PAYLOAD + MAX_PAYLOAD_BYTES;

    private final Engine engine;
    private final Context context;
    private final Folder folder;
    private final Turn[] turns;
    private final NativeBuffer space = new NativeBuffer();
    private final long own = space.ensure(2L * RECORD_BYTES);
    private final long heard = own + RECORD_BYTES;
    private final Send send;

    private Receive receive;
    private @Nullable Operation pending;
    private @Nullable Operator op;
    private Type type = Type.BYTE;
    private long payloadBytes;
    private int turn;
    private int closer = Venue.NOBODY;

    Meeting(Engine engine, Context context, Folder folder, Hosts hosts) {
        this.engine = engine;
        this.context = context;
        this.folder = folder;
        this.turns = Turn.of(context.rank(), hosts).toArray(new Turn[0]);
        this.send = new Send(engine);
        this.receive = new Receive(engine);
    }

    /// Starts a round, with a payload of zeros.
    void begin(long signature, long word, long sum, long bytes, @Nullable Operator operator, Type elements) {
        for (int end = LOWEST; end <= HIGHEST; end += HIGHEST) {
            Native.putLong(own + end, signature);
            Native.putLong(own + end + WORD, word);
            Native.putLong(own + end + RANK, context.rank());
        }
        Native.putLong(own + SUM, sum);
        for (long at = 0; at < bytes; at += Long.BYTES) Native.putLong(payload() + at, 0);
        payloadBytes = bytes;
        op = operator;
        type = elements;
        turn = 0;
    }

    long payload() {
        return own + PAYLOAD;
    }

    /// Goes as far as it can, and returns whether the round is over. It never is once a rank has [#closed].
    boolean advance() {
        for (; turn < turns.length && closer == Venue.NOBODY; turn++) {
            Turn next = turns[turn];
            if (pending == null) pending = start(next);
            if (!pending.isDone()) engine.poll(pending);
            if (!pending.isDone()) return false;
            HocketException failure = pending.failure();
            pending = null;
            if (failure != null) throw failure;
            if (next.kind() != Turn.Kind.SEND) take(next);
        }
        return closer == Venue.NOBODY;
    }

    private Operation start(Turn next) {
        if (next.kind() == Turn.Kind.SEND) {
            long bytes = PAYLOAD + (allAgree() ? payloadBytes : 0);
            // Partners send to each other first, so this must not wait for credit.
            send.prepare(context, next.peer(), Tags.MEETING, Native.MEMORY, own, bytes, Type.BYTE, 1)
                    .start(Send.Mode.BUFFERED);
            return send;
        }
        Native.putLong(heard + RANK, Venue.NOBODY);
        if (!receive.isReusable()) receive = new Receive(engine);
        receive.prepare(context, next.peer(), Tags.MEETING, Native.MEMORY, heard, RECORD_BYTES, Type.BYTE)
                .start();
        return receive;
    }

    private void take(Turn from) {
        if (Native.getLong(heard + RANK) == Venue.NOBODY) {
            closer = from.peer();
        } else if (from.kind() == Turn.Kind.REPLACE) {
            copy(0, PAYLOAD + payloadBytes);
        } else {
            if (compare(heard + LOWEST, own + LOWEST, RANK) < 0) copy(LOWEST, HIGHEST);
            if (compare(heard + HIGHEST, own + HIGHEST, RANK) > 0) copy(HIGHEST, HIGHEST);
            Native.putLong(own + SUM, sum() + Native.getLong(heard + SUM));
            if (payloadBytes > 0 && allAgree()) mergePayload(from.kind() == Turn.Kind.MERGE_LEFT);
        }
    }

    private void mergePayload(boolean theirsFirst) {
        long ours = payload();
        long theirs = heard + PAYLOAD;
        if (op == null) {
            for (long at = 0; at < payloadBytes; at += Long.BYTES) {
                Native.putLong(ours + at, Native.getLong(ours + at) | Native.getLong(theirs + at));
            }
        } else {
            Memory all = Native.MEMORY;
            folder.fold(
                    op,
                    type,
                    all,
                    theirsFirst ? theirs : ours,
                    all,
                    theirsFirst ? ours : theirs,
                    all,
                    ours,
                    payloadBytes);
        }
    }

    private void copy(int offset, long bytes) {
        Native.MEMORY.write(own + offset, heard + offset, bytes);
    }

    private static int compare(long left, long right, int lastField) {
        int order = 0;
        for (int field = 0; field <= lastField && order == 0; field += Long.BYTES) {
            order = Long.compare(Native.getLong(left + field), Native.getLong(right + field));
        }
        return order;
    }

    /// Returns whether the ranks heard from so far gave one signature and one word.
    boolean allAgree() {
        return compare(own + LOWEST, own + HIGHEST, WORD) == 0;
    }

    int lowestRank() {
        return (int) Native.getLong(own + LOWEST + RANK);
    }

    int highestRank() {
        return (int) Native.getLong(own + HIGHEST + RANK);
    }

    /// Returns whether some rank's signature and word are the lowest.
    boolean isLowest(long signature, long word) {
        return Native.getLong(own + LOWEST) == signature && Native.getLong(own + LOWEST + WORD) == word;
    }

    long sum() {
        return Native.getLong(own + SUM);
    }

    int awaited() {
        return pending == null ? Venue.NOBODY : turns[turn].peer();
    }

    /// Returns a rank that has closed the communicator instead of coming, or [Venue#NOBODY].
    int closed() {
        return closer;
    }

    /// Gives up in the middle of a round. No other may follow.
    void abandon(HocketException cause) {
        if (receive.equals(pending)) receive.abandon(cause);
        if (send.equals(pending)) send.abandon(cause);
        pending = null;
    }

    /// Returns the ranks that would wait for this one in another round.
    int[] listeners() {
        return Arrays.stream(turns)
                .filter(each -> each.kind() == Turn.Kind.SEND)
                .mapToInt(Turn::peer)
                .toArray();
    }
}
