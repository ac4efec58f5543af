package io.hocket.collectives;

import io.hocket.HocketException;
import io.hocket.RankFailedException;
import io.hocket.collectives.plan.Hosts;
import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Shape;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Operator;
import org.jspecify.annotations.Nullable;

/// Where a communicator's ranks meet at the start of each call, so that ranks which disagree all know it before any
/// data has moved. A small call ends there. It serves one call at a time, under the engine's lock.
public abstract sealed class Venue permits BoardVenue, NetworkVenue {
    /// How a step of the meeting has gone.
    enum Result {
        WAITING,
        MOVED,
        /// The call has ended, and has failed if there is a [#verdict].
        FINISHED,
        /// The ranks agree, and the data is for a plan to move.
        AGREED
    }

    static final int NOBODY = -1;

    final Context context;
    final Folder folder;
    final int forced = Choice.FORCED.get();

    /// How the ranks disagreed on the last call. The communicator is still usable.
    @Nullable
    HocketException verdict;

    Venue(Context context, Folder folder) {
        this.context = context;
        this.folder = folder;
    }

    /// Returns the venue of ranks that share memory.
    ///
    /// @param context a bound context for collectives alone
    /// @param folder the job's, which is used under the engine's lock
    public static Venue onBoard(Context context, Folder folder, Board board) {
        return new BoardVenue(context, folder, board);
    }

    public static Venue acrossHosts(Engine engine, Context context, Folder folder, Hosts hosts) {
        return new NetworkVenue(engine, context, folder, hosts);
    }

    final @Nullable HocketException takeVerdict() {
        HocketException taken = verdict;
        if (taken != null) verdict = null;
        return taken;
    }

    abstract void begin(Call call);

    abstract Result step(Call call);

    abstract Plan plan(Shape shape);

    /// Returns a rank that the meeting waits for, or [#NOBODY].
    abstract int awaited();

    /// Returns whether some ranks may not have made the call yet.
    abstract boolean awaitsCallers();

    /// Throws if another rank has given up.
    abstract void checkNotBroken(Call call);

    /// Tells the other ranks, which may be waiting for this one's part, that it has given up.
    abstract void markBroken(HocketException cause);

    /// Does the same because an awaited rank has left, unless all ranks can see that for themselves.
    abstract void markDeserted(HocketException cause);

    /// Says whether only the progress thread watches this rank's calls.
    abstract void setAsleep(boolean asleep);

    abstract void close();

    final String prefix(Call call) {
        return "rank " + context.rank() + ": " + call.describe();
    }

    /// Returns a call as the report of a disagreement shows it.
    final String statement(Call call) {
        return call.describe() + (forced == 0 ? "" : ", algorithm " + Choice.label(forced));
    }

    final HocketException gaveUp(int culprit, Call call) {
        return new HocketException(prefix(call) + " failed, because rank " + culprit + " gave up on a collective");
    }

    final HocketException closedBy(int member, Call call) {
        return context.closedBy(
                member, prefix(call) + " waits for rank " + member + ", which has closed the communicator");
    }

    final void checkNoneLost() {
        RankFailedException loss = context.lossByNow();
        if (loss != null) throw loss;
    }

    static int id(@Nullable Operator op) {
        return op == null ? 0 : op.id();
    }
}
