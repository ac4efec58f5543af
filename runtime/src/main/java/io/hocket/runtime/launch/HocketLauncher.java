package io.hocket.runtime.launch;

import io.hocket.HocketException;
import org.jspecify.annotations.Nullable;

/// Start-up under `hocket run`.
public final class HocketLauncher implements Launcher {
    /// How a worker hands over to the program's call of `Hocket.join`, which takes no argument.
    private static volatile @Nullable SupervisedRank assigned;

    /// For `ServiceLoader`.
    public HocketLauncher() {}

    public static void assign(@Nullable SupervisedRank rank) {
        assigned = rank;
    }

    @Override
    public String name() {
        return "hocket";
    }

    @Override
    public int priority() {
        return 100;
    }

    @Override
    public boolean isPresent() {
        return assigned != null;
    }

    @Override
    public Membership join() {
        SupervisedRank rank = assigned;
        if (rank == null) throw new HocketException("this process was not started by `hocket run`");
        rank.join();
        return rank;
    }
}
