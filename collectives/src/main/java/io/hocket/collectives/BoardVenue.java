package io.hocket.collectives;

import io.hocket.HocketException;
import io.hocket.Type;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Shape;
import io.hocket.core.engine.Context;
import io.hocket.core.memory.Memory;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Names;
import io.hocket.core.reduce.Operator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The [Venue] of ranks on one host: their [Board].
final class BoardVenue extends Venue {
    private enum Stage {
        MEETING,
        STATEMENTS,
        STREAM
    }

    /// The most that a rank posts in a call of one round.
    final long limitBytes;

    private final Board board;
    private final BoardStream stream;
    private final int size;

    private Stage stage = Stage.MEETING;
    private int dissenter;
    private boolean asleep;

    BoardVenue(Context context, Folder folder, Board board) {
        super(context, folder);
        this.board = board;
        this.size = board.size();
        this.limitBytes = Choice.boardLimitBytes(size, forced);
        this.stream = new BoardStream(board, folder);
    }

    /// Makes a small call that has no [Call], and returns false if it must go on as one, from [#step].
    boolean callDirectly(
            int patience,
            Collective collective,
            @Nullable Memory in,
            @Nullable Memory out,
            @Nullable Operator op,
            int root,
            Type type,
            long count,
            long postedBytes) {
        long signature = signature(collective, type, count, postedBytes, root, id(op));
        BoardAlgorithm.post(board, signature, collective, in, count, postedBytes);
        if (!meetsSoon(patience)) {
            stage = Stage.MEETING;
            return false;
        }
        if (out != null) {
            BoardAlgorithm.collect(board, folder, collective, in, out, op, root, count * type.bytes(), postedBytes);
        }
        return true;
    }

    private boolean meetsSoon(int patience) {
        for (int spin = 0; !board.hasMet(); spin++) {
            if (spin >= patience) return false;
            Thread.onSpinWait();
            // Looking less often lets a peer keep the shared line long enough to finish one round and post the next.
            if (spin > 0) Thread.onSpinWait();
        }
        if (board.dissenter() != Board.NOBODY) return false;
        wakeSleepers();
        return true;
    }

    @Override
    void begin(Call call) {
        stage = Stage.MEETING;
        if (call.purpose != null) {
            board.post(Signature.ofPurpose(forced), Names.hash(call.purpose));
            return;
        }
        int detail = id(call.op);
        if (call.uneven) {
            Disputes.postCounts(board, Signature.ofUneven(call.collective, call.root, detail, forced), call);
            return;
        }
        long postedBytes = postedBytes(call);
        long signature = signature(call.collective, call.type, call.count, postedBytes, call.root, detail);
        if (streams(call)) {
            stream.begin(call.collective, call.type, call.recordBytes(), call.root, postedBytes);
            stream.write(call.in);
        }
        BoardAlgorithm.post(
                board, signature, call.collective, postedBytes <= limitBytes ? call.in : null, call.count, postedBytes);
    }

    @Override
    Result step(Call call) {
        if (!hasMet(call)) return Result.WAITING;
        if (stage == Stage.MEETING) return afterMeeting(call);
        if (stage == Stage.STREAM) return continueStream(call);
        verdict = Disputes.verdict(board, dissenter);
        return verdict == null ? Result.AGREED : Result.FINISHED;
    }

    private boolean hasMet(Call call) {
        if (!board.hasMet()) {
            int awaited = board.awaited();
            boolean closed = board.hasClosed(awaited);
            if (!closed && board.brokenBy() == Board.NOBODY && !context.hasLost(awaited)) return false;
            if (!board.hasMet()) { // It may have posted just before.
                checkNotBroken(call);
                if (board.awaited() != awaited) return false;
                if (!closed) throw Objects.requireNonNull(context.silence(awaited));
                checkNoneLost();
                throw closedBy(awaited, call);
            }
        }
        wakeSleepers();
        return true;
    }

    private Result afterMeeting(Call call) {
        dissenter = board.dissenter();
        if (dissenter != Board.NOBODY || call.uneven) {
            Disputes.postStatement(
                    board, call, dissenter != Board.NOBODY ? statement(call) : Disputes.compareCounts(board, call));
            stage = Stage.STATEMENTS;
            return Result.MOVED;
        }
        long postedBytes = postedBytes(call);
        if (postedBytes > limitBytes) return streams(call) ? continueStream(call) : Result.AGREED;
        if (call.out != null) {
            long blockBytes = call.count * call.type.bytes();
            BoardAlgorithm.collect(
                    board, folder, call.collective, call.in, call.out, call.op, call.root, blockBytes, postedBytes);
        }
        return Result.FINISHED;
    }

    private boolean streams(Call call) {
        long bytes = postedBytes(call);
        return bytes > limitBytes && Choice.streams(call.collective, size, bytes, call.recordBytes(), forced);
    }

    private Result continueStream(Call call) {
        if (stream.read(call.out, call.op)) return Result.FINISHED;
        stream.write(call.in);
        board.post(0);
        stage = Stage.STREAM;
        return Result.MOVED;
    }

    @Override
    Plan plan(Shape shape) {
        return Choice.algorithmFor(shape, forced).plan(shape);
    }

    /// A rank that has died comes first, so that the call does not wait for slow ones before it fails.
    @Override
    int awaited() {
        if (stage == Stage.STATEMENTS) return NOBODY;
        for (int member = board.awaited(); member < size; member++) {
            if (context.hasLost(member) && !board.hasPosted(member)) return member;
        }
        return board.awaited();
    }

    @Override
    boolean awaitsCallers() {
        return stage == Stage.MEETING;
    }

    @Override
    void checkNotBroken(Call call) {
        int culprit = board.brokenBy();
        if (culprit == Board.NOBODY) return;
        // The culprit may only have been the first to find that a rank has died or disconnected.
        checkNoneLost();
        for (int member = 0; member < size && context.isDynamic(); member++) {
            if (member != culprit && board.hasClosed(member)) throw closedBy(member, call);
        }
        throw gaveUp(culprit, call);
    }

    @Override
    void markBroken(HocketException cause) {
        board.markBroken();
        wakeAll();
    }

    /// Each rank finds this for itself, and so reports the real cause.
    @Override
    void markDeserted(HocketException cause) {}

    @Override
    void setAsleep(boolean now) {
        if (asleep != now) board.addSleepers(now ? 1 : -1);
        asleep = now;
    }

    private void wakeSleepers() {
        if (board.hasSleepers()) wakeAll();
    }

    private void wakeAll() {
        for (int member = 0; member < size; member++) context.link(member).wake();
    }

    @Override
    void close() {
        board.markClosed();
        wakeAll(); // The area may be gone by now, so it cannot say who sleeps.
    }

    private long signature(Collective collective, Type type, long count, long postedBytes, int root, int detail) {
        return Signature.of(collective, type, count, postedBytes > Long.BYTES, root, detail, forced);
    }

    private long postedBytes(Call call) {
        return BoardAlgorithm.postedBytes(call.collective, size, call.count * call.type.bytes());
    }
}
