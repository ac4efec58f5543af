package io.hocket.core.memory;

import java.util.Arrays;

/// Runs of bytes at any places, in any order, repeated for ever at a fixed distance. Immutable.
public final class Runs {
    private final long[] starts;
    /// How many bytes the runs up to and including each one hold.
    private final long[] totals;

    private final long periodBytes;
    private final long bytes;

    private Runs(long[] starts, long[] totals, long periodBytes) {
        this.starts = starts;
        this.totals = totals;
        this.periodBytes = periodBytes;
        this.bytes = totals[totals.length - 1];
    }

    /// Returns the place of the byte that is number `at` in the runs.
    public long locate(long at) {
        long within = at % bytes;
        int run = runOf(within);
        return at / bytes * periodBytes + starts[run] + within - before(run);
    }

    /// Returns how many bytes from number `at` on have no gap.
    public long adjacentBytes(long at) {
        if (starts.length == 1 && periodBytes == bytes) return Long.MAX_VALUE;
        return totals[runOf(at % bytes)] - at % bytes;
    }

    /// Visits the runs that hold `length` bytes from number `at` on.
    public void forEach(long at, long length, Visitor visitor) {
        if (length == 0) return;
        if (adjacentBytes(at) >= length) {
            visitor.visit(locate(at), 0, length);
            return;
        }
        long origin = at / bytes * periodBytes;
        int run = runOf(at % bytes);
        long skipped = at % bytes - before(run);
        for (long done = 0; done < length; skipped = 0) {
            long taken = Math.min(totals[run] - before(run) - skipped, length - done);
            visitor.visit(origin + starts[run] + skipped, done, taken);
            done += taken;
            if (++run == starts.length) {
                run = 0;
                origin += periodBytes;
            }
        }
    }

    private long before(int run) {
        return run == 0 ? 0 : totals[run - 1];
    }

    private int runOf(long within) {
        int found = Arrays.binarySearch(totals, within);
        return found >= 0 ? found + 1 : -found - 1;
    }

    public interface Visitor {
        /// Takes one run, after `done` bytes in those before it.
        void visit(long place, long done, long length);
    }

    /// Collects runs, and joins those that touch.
    public static final class Builder {
        private long[] starts = new long[4];
        private long[] totals = new long[4];
        private int count;
        private long total;
        private long end;

        public void add(long start, long length) {
            if (length == 0) return;
            if (count == 0 || start != end) {
                if (count == starts.length) {
                    starts = Arrays.copyOf(starts, 2 * count);
                    totals = Arrays.copyOf(totals, 2 * count);
                }
                starts[count++] = start;
            }
            total += length;
            totals[count - 1] = total;
            end = start + length;
        }

        /// There must be at least one run.
        public Runs repeatedEvery(long periodBytes) {
            return new Runs(Arrays.copyOf(starts, count), Arrays.copyOf(totals, count), periodBytes);
        }
    }
}
