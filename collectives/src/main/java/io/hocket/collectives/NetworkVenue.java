package io.hocket.collectives;

import io.hocket.HocketException;
import io.hocket.RankFailedException;
import io.hocket.Type;
import io.hocket.collectives.algorithms.Hierarchy;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Hosts;
import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Shape;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.Receive;
import io.hocket.core.engine.Send;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Names;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The [Venue] of ranks on several hosts: a [Meeting], which also carries a small call's data. A reduction is
/// folded on the way. For any other call the payload is what a [Board] would hold, and every rank gets all of it.
///
/// Per-rank counts are compared by a sum of hashes, in which each pair's two views cancel out. Only if they do not are
/// the counts themselves exchanged, to name the pair.
final class NetworkVenue extends Venue {
    private static final int STATEMENT_BYTES = 512;

    // Why a rank has given up.
    private static final long OWN_FAULT = 0;
    private static final long MEMBER_CLOSED = 1;
    private static final long MEMBER_GONE = 2;

    private enum Stage {
        MEETING,
        /// The lowest and the highest caller say what they called.
        STATEMENTS,
        COUNTS,
        /// The ranks find out who has a complaint about counts, and then hear it.
        COMPLAINERS,
        COMPLAINT
    }

    private final Engine engine;
    private final Hosts hosts;
    private final Meeting meeting;
    private final PlanRunner runner;

    private Stage stage = Stage.MEETING;
    private long signature;
    private long word;
    private boolean carriesData;
    private boolean foldsOnTheWay;
    /// How far apart the ranks' posts lie in the payload; 0 if there is only one.
    private long stride;
    private int lowest;
    private int highest;
    private boolean agreesWithLowest;
    private @Nullable Call countsCall;
    private long[] offered = {};
    private String complaint = "";
    private long @Nullable [] breakage;

    NetworkVenue(Engine engine, Context context, Folder folder, Hosts hosts) {
        super(context, folder);
        this.engine = engine;
        this.hosts = hosts;
        this.meeting = new Meeting(engine, context, folder, hosts);
        this.runner = new PlanRunner(engine, context, folder);
    }

    @Override
    void begin(Call call) {
        stage = Stage.MEETING;
        long postedBytes = BoardAlgorithm.postedBytes(call.collective, context.size(), call.count * call.type.bytes());
        boolean reduces = call.collective == Collective.ALL_REDUCE || call.collective == Collective.REDUCE;
        boolean fromRoot = call.collective == Collective.BROADCAST || call.collective == Collective.SCATTER;
        foldsOnTheWay = reduces && (call.isCommutative() || hosts.areRuns());
        stride = foldsOnTheWay || fromRoot ? 0 : postedBytes;
        long bytes = postedBytes + (context.size() - 1) * Math.min(stride, Meeting.MAX_PAYLOAD_BYTES);
        carriesData = call.collective == Collective.BARRIER
                || (!call.uneven && bytes <= Meeting.MAX_PAYLOAD_BYTES && !Choice.forcesMessages(forced));
        if (call.purpose != null) {
            signature = Signature.ofPurpose(forced);
            word = Names.hash(call.purpose);
        } else if (call.uneven) {
            signature = Signature.ofUneven(call.collective, call.root, id(call.op), forced);
            word = 0;
        } else {
            signature = Signature.of(call.collective, call.type, call.count, true, call.root, id(call.op), forced);
            word = call.count;
        }
        long balance = call.uneven ? Disputes.balance(call, context.rank(), context.size()) : 0;
        meeting.begin(signature, word, balance, carriesData ? bytes : 0, foldsOnTheWay ? call.op : null, call.type);
        if (carriesData && call.in != null) {
            long address = meeting.payload() + context.rank() * stride;
            BoardAlgorithm.write(context.rank(), address, call.collective, call.in, call.count, postedBytes);
        }
    }

    @Override
    Result step(Call call) {
        if (!(stage == Stage.COUNTS ? runner.advance(Objects.requireNonNull(countsCall)) : meeting.advance())) {
            checkNotBroken(call);
            if (meeting.closed() != NOBODY) throw closedBy(meeting.closed(), call);
            return Result.WAITING;
        }
        switch (stage) {
            case MEETING -> {
                if (!meeting.allAgree()) hearCallers(call);
                else if (meeting.sum() != 0) exchangeCounts(call);
                else return deliver(call);
            }
            case COUNTS -> {
                complaint = Disputes.compareCounts(call, context.rank(), context.size(), member -> offered[member]);
                begin(Stage.COMPLAINERS, complaint.isEmpty() ? 1 : 0, 0);
            }
            case COMPLAINERS -> {
                boolean speaks = meeting.lowestRank() == context.rank();
                begin(Stage.COMPLAINT, 0, STATEMENT_BYTES);
                if (speaks) say(0, complaint);
            }
            case COMPLAINT -> verdict = Disputes.overCounts(complaint.isEmpty() ? heard(0) : complaint);
            case STATEMENTS ->
                verdict = Disputes.overCall(
                        context.rank(),
                        statement(call),
                        agreesWithLowest ? highest : lowest,
                        heard(agreesWithLowest ? 1 : 0),
                        meeting.sum() == context.size() * Disputes.outline(call));
        }
        return verdict == null ? Result.MOVED : Result.FINISHED;
    }

    private Result deliver(Call call) {
        if (!carriesData) return Result.AGREED;
        long blockBytes = call.count * call.type.bytes();
        if (call.out != null && foldsOnTheWay) {
            call.out.write(0, meeting.payload(), blockBytes);
        } else if (call.out != null) {
            BoardAlgorithm.read(
                    context.rank(),
                    context.size(),
                    meeting.payload(),
                    stride,
                    folder,
                    call.collective,
                    call.in,
                    call.out,
                    call.op,
                    call.root,
                    blockBytes);
        }
        return Result.FINISHED;
    }

    private void hearCallers(Call call) {
        lowest = meeting.lowestRank();
        highest = meeting.highestRank();
        agreesWithLowest = meeting.isLowest(signature, word);
        stage = Stage.STATEMENTS;
        meeting.begin(0, 0, Disputes.outline(call), 2 * STATEMENT_BYTES, null, Type.BYTE);
        if (context.rank() == lowest) say(0, statement(call));
        if (context.rank() == highest) say(1, statement(call));
    }

    private void exchangeCounts(Call call) {
        int size = context.size();
        long[] own = new long[size];
        Arrays.setAll(own, member -> Disputes.offerTo(call, member));
        offered = new long[size];
        Call swap = new Call(engine, call.queue);
        swap.set(
                Collective.ALL_TO_ALL,
                Spans.ofArray(own, size, Type.LONG),
                Spans.ofArray(offered, size, Type.LONG),
                null,
                0,
                Type.LONG,
                1,
                false);
        countsCall = swap;
        runner.begin(swap, plan(Plans.shapeOf(swap, context.rank(), size)));
        stage = Stage.COUNTS;
    }

    private void begin(Stage next, long nextWord, int payloadBytes) {
        stage = next;
        meeting.begin(0, nextWord, 0, payloadBytes, null, Type.BYTE);
    }

    private void say(int slot, String text) {
        Disputes.writeText(meeting.payload() + (long) slot * STATEMENT_BYTES, STATEMENT_BYTES, text);
    }

    private String heard(int slot) {
        return Disputes.readText(meeting.payload() + (long) slot * STATEMENT_BYTES);
    }

    @Override
    Plan plan(Shape shape) {
        return Choice.forcesMessages(forced)
                ? Choice.algorithmFor(shape, forced).plan(shape)
                : Hierarchy.plan(shape, hosts);
    }

    @Override
    int awaited() {
        return meeting.awaited();
    }

    @Override
    boolean awaitsCallers() {
        return stage == Stage.MEETING;
    }

    @Override
    void checkNotBroken(Call call) {
        if (breakage == null) {
            int sender = context.senderOfUnexpected(Tags.BROKEN);
            if (sender == NOBODY) return;
            breakage = new long[2];
            new Receive(engine)
                    .prepare(
                            context,
                            sender,
                            Tags.BROKEN,
                            Spans.ofArray(breakage, 2, Type.LONG),
                            0,
                            2L * Long.BYTES,
                            Type.LONG)
                    .start();
        }
        int member = (int) breakage[1];
        if (breakage[0] == MEMBER_GONE) {
            throw new RankFailedException(
                    context.nameOf(member),
                    prefix(call) + " failed, because rank " + member + " has failed, died or left");
        }
        checkNoneLost();
        throw breakage[0] == MEMBER_CLOSED ? closedBy(member, call) : gaveUp(member, call);
    }

    /// Only the rank that found the fault tells all the others. One that has heard passes it on to those that wait for
    /// it, or they could see it close the communicator first, and blame it.
    @Override
    void markBroken(HocketException cause) {
        int closer = meeting.closed();
        meeting.abandon(cause);
        if (stage == Stage.COUNTS) runner.abandon(cause);
        if (breakage != null) {
            for (int listener : meeting.listeners()) tell(listener, Tags.BROKEN, breakage);
            return;
        }
        long[] news = closer != NOBODY ? new long[] {MEMBER_CLOSED, closer} : new long[] {OWN_FAULT, context.rank()};
        for (int member = 0; member < context.size() && closer == NOBODY; member++) {
            if (cause instanceof RankFailedException lost && lost.process().equals(context.nameOf(member))) {
                news = new long[] {MEMBER_GONE, member};
            }
        }
        for (int member = 0; member < context.size(); member++) {
            if (member != context.rank()) tell(member, Tags.BROKEN, news);
        }
    }

    @Override
    void markDeserted(HocketException cause) {
        markBroken(cause);
    }

    /// Messages wake a rank by themselves.
    @Override
    void setAsleep(boolean asleep) {}

    /// The bookmarks of a dynamic context say this already.
    @Override
    void close() {
        runner.close();
        if (context.isDynamic()) return;
        for (int listener : meeting.listeners()) tell(listener, Tags.MEETING, new long[0]);
    }

    private void tell(int member, int tag, long[] words) {
        Memory message = Spans.ofArray(words, words.length, Type.LONG);
        new Send(engine)
                .prepare(context, member, tag, message, 0, message.bytes(), Type.LONG, 1)
                .start(Send.Mode.BUFFERED);
    }
}
