package io.hocket.core.engine;

import io.hocket.core.os.Affinity;
import io.hocket.core.os.HostLoad;
import java.util.concurrent.ThreadLocalRandom;

/// Decides whether a waiter spins before it yields.
///
/// It does while there is a core for every process that this one talks to. With more processes, spinning would keep a
/// peer from running, unless the others are asleep: and then a yield comes straight back.
///
/// Ranks that wake each other are often put on one core, where each message waits for a whole spin to run out, and
/// Linux takes milliseconds to part them. So one that keeps finding its core shared leaves it. Threads may race here.
final class Spinning {
    /// A yield that has let another process run takes longer than this.
    private static final long QUICK_YIELD_NANOS = 1_200;

    private static final int QUICK_YIELDS_TO_SPIN = 64;

    /// A peer on the same core gives it back within this time; other work would keep it for a whole slice.
    private static final long PEER_YIELD_NANOS = 200_000;

    private static final int SPINS = 1024;

    /// Polling the network is a system call, and a whole spin must stay well below [#PEER_YIELD_NANOS].
    private static final int NETWORK_SPINS = 48;

    private static final int FIRST_PATIENCE = 3;
    private static final int MOST_PATIENCE = 4096;

    private final int cores;
    private int sharedYields;

    /// Doubles with each look at the host's load, so that looking costs nothing where it never helps.
    private int patience = FIRST_PATIENCE;

    private boolean crowded;
    private int quickYields;
    private int spins = SPINS;

    boolean worthwhile = true;

    Spinning(int cores) {
        this.cores = cores;
    }

    /// Returns how many polls a waiter makes before it yields.
    int spins() {
        return worthwhile ? spins : 0;
    }

    void setProcesses(int local, int all) {
        spins = local == all ? SPINS : NETWORK_SPINS;
        crowded = local > cores;
        worthwhile = !crowded;
        quickYields = 0;
    }

    /// Yields, and learns from how long that took.
    void yieldAt(long nowNanos) {
        Thread.yield();
        long nanos = System.nanoTime() - nowNanos;
        if (!crowded) {
            sharedYields = nanos > QUICK_YIELD_NANOS && nanos < PEER_YIELD_NANOS ? sharedYields + 1 : 0;
            if (sharedYields >= patience) leaveSharedCore();
            return;
        }
        quickYields = nanos < QUICK_YIELD_NANOS ? Math.min(quickYields + 1, QUICK_YIELDS_TO_SPIN) : 0;
        worthwhile = quickYields == QUICK_YIELDS_TO_SPIN;
    }

    /// The peer counts as well, and a random start keeps the two from moving together.
    private void leaveSharedCore() {
        sharedYields = -ThreadLocalRandom.current().nextInt(patience);
        patience = Math.min(2 * patience, MOST_PATIENCE);
        if (HostLoad.runnableThreads() <= HostLoad.CORES) Affinity.leaveCore();
    }
}
