package io.hocket.junit;

import org.jspecify.annotations.Nullable;

/// What the host knows of one rank.
final class RemoteRank {
    final int number;
    final RankOutput out;
    final RankOutput err;

    @Nullable
    ProcessHandle process;

    boolean frozen;
    boolean killed;
    boolean gone;

    // Of the present order.
    int steps;
    boolean leaving;
    boolean done;

    @Nullable
    Failure failure;

    @Nullable
    String answer;

    RemoteRank(int number) {
        this.number = number;
        String prefix = number == TeamJob.NO_RANK ? "" : "[rank " + number + "] ";
        out = new RankOutput(prefix, false);
        err = new RankOutput(prefix, true);
    }

    void beginOrder() {
        steps = 0;
        leaving = false;
        done = false;
        failure = null;
    }

    /// Returns whether the test has harmed this rank, so that nothing is expected of it.
    boolean isExcused() {
        return frozen || killed;
    }

    void suffer(Harm harm) {
        if (killed || process == null) return;
        harm.inflictOn(process);
        killed = harm == Harm.KILL;
        frozen = harm == Harm.FREEZE;
    }

    void flush() {
        out.flush();
        err.flush();
    }
}
