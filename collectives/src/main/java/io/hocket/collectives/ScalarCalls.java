package io.hocket.collectives;

import io.hocket.Op;
import io.hocket.Span;
import io.hocket.collectives.plan.Collective;
import io.hocket.core.engine.EngineLock;
import io.hocket.core.engine.EngineLock.Lease;

/// Reductions of a single value, through arrays that are kept so that they allocate nothing.
final class ScalarCalls {
    private static final class Cells {
        final long[] oneLong = new long[1];
        final double[] oneDouble = new double[1];
        final Span longSpan = Span.of(oneLong);
        final Span doubleSpan = Span.of(oneDouble);
    }

    private final Cells kept = new Cells();
    private final EngineLock lock;
    private final EvenCalls calls;
    private boolean keptInUse;

    ScalarCalls(EngineLock lock, EvenCalls calls) {
        this.lock = lock;
        this.calls = calls;
    }

    long allReduce(long value, Op op) {
        Cells cells = take();
        try {
            cells.oneLong[0] = value;
            calls.elementwise(true, Collective.ALL_REDUCE, cells.longSpan, cells.longSpan, op);
            return cells.oneLong[0];
        } finally {
            give(cells);
        }
    }

    double allReduce(double value, Op op) {
        Cells cells = take();
        try {
            cells.oneDouble[0] = value;
            calls.elementwise(true, Collective.ALL_REDUCE, cells.doubleSpan, cells.doubleSpan, op);
            return cells.oneDouble[0];
        } finally {
            give(cells);
        }
    }

    private Cells take() {
        Lease lease = lock.lock();
        boolean free = !keptInUse;
        keptInUse = true;
        lock.unlock(lease);
        return free ? kept : new Cells();
    }

    private void give(Cells cells) {
        if (cells != kept) return;
        Lease lease = lock.lock();
        keptInUse = false;
        lock.unlock(lease);
    }
}
