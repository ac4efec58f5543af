package io.hocket.core.engine;

/// Decides whether a waiter spins before it yields.
///
/// It does while there is a core for every process that this one talks to. With more processes, spinning would keep a
/// peer from running, unless the others are asleep: and then a yield comes straight back. Threads may race here.
final class Spinning {
    /// A yield that has let another process run takes longer than this.
    private static final long QUICK_YIELD_NANOS = 1_200;

    private static final int QUICK_YIELDS_TO_SPIN = 64;

    private final int cores;
    private boolean crowded;
    private int quickYields;

    boolean worthwhile = true;

    Spinning(int cores) {
        this.cores = cores;
    }

    void setProcesses(int processes) {
        crowded = processes > cores;
        worthwhile = !crowded;
        quickYields = 0;
    }

    /// Yields, and learns from how long that took.
    void yieldAt(long nowNanos) {
        Thread.yield();
        if (!crowded) return;
        quickYields =
                System.nanoTime() - nowNanos < QUICK_YIELD_NANOS ? Math.min(quickYields + 1, QUICK_YIELDS_TO_SPIN) : 0;
        worthwhile = quickYields == QUICK_YIELDS_TO_SPIN;
    }
}
