package io.hocket.core.memory;

import java.util.Arrays;
import java.util.stream.LongStream;

/// Decides whether two spans are the same memory, overlap, or are apart.
final class Aliasing {
    private Aliasing() {}

    static boolean isPartOf(Memory part, Memory whole, long at) {
        if (part.bytes > whole.bytes - at || !sameHolder(part, whole)) return false;
        if (part == whole) return true; // It fits, so `at` is 0.
        if (part instanceof StridedMemory one && whole instanceof StridedMemory other && one.isInStepWith(other, at)) {
            return true;
        }
        for (long done = 0; done < part.bytes; done += Math.min(part.runBytes(done), whole.runBytes(at + done))) {
            if (part.locate(done) != whole.locate(at + done)) return false;
        }
        return true;
    }

    static boolean overlap(Memory a, Memory b) {
        if (a.bytes == 0 || b.bytes == 0 || !sameHolder(a, b)) return false;
        if (a instanceof SegmentMemory one && b instanceof SegmentMemory other) {
            return one.locate(0) < other.locate(other.bytes) && other.locate(0) < one.locate(one.bytes);
        }
        if (!touches(b.root(), a.root().locate(0), a.root().bytes)) return false;
        if (a instanceof StridedMemory one && b instanceof StridedMemory other && one.fitsBetween(other)) return false;
        if (a == b) return true;
        if (a.isAscending() && b.isAscending()) return meet(a, b);
        // Walk through the runs of one and look each up in the other.
        boolean walkA = !(a instanceof ViewMemory) || (b instanceof ViewMemory && b.isAscending());
        Memory walked = walkA ? a : b;
        for (long at = 0, run; at < walked.bytes; at += run) {
            run = walked.runBytes(at);
            if (touches(walkA ? b : a, walked.locate(at), run)) return true;
        }
        return false;
    }

    /// Lets two ascending spans leap over each other's gaps, until they land on the same byte or one ends.
    private static boolean meet(Memory a, Memory b) {
        for (long inA = 0; inA < a.bytes; ) {
            long inB = b.bytesBelow(a.locate(inA));
            if (inB == b.bytes) return false;
            if (b.locate(inB) == a.locate(inA)) return true;
            inA = a.bytesBelow(b.locate(inB));
        }
        return false;
    }

    private static boolean touches(Memory memory, long start, long bytes) {
        if (memory.isAscending()) return memory.bytesBelow(start + bytes) > memory.bytesBelow(start);
        long[] runs = ((ViewMemory) memory).sortedRuns();
        return touches(runs, runs.length / 2, start, bytes);
    }

    /// A range touches a run unless every run that starts before the range's end has ended by the range's start.
    private static boolean touches(long[] runs, int runCount, long start, long bytes) {
        int found = Arrays.binarySearch(runs, 0, runCount, start + bytes - 1);
        int lastStarted = found >= 0 ? found : -found - 2;
        return lastStarted >= 0 && runs[runCount + lastStarted] > start;
    }

    /// Returns the starts of a view's runs in ascending order, followed by their ends in ascending order.
    static long[] sortRuns(Memory view) {
        LongStream.Builder starts = LongStream.builder();
        LongStream.Builder ends = LongStream.builder();
        for (long at = 0, run; at < view.bytes; at += run) {
            run = view.runBytes(at);
            starts.add(view.locate(at));
            ends.add(view.locate(at) + run);
        }
        return LongStream.concat(starts.build().sorted(), ends.build().sorted()).toArray();
    }

    private static boolean sameHolder(Memory a, Memory b) {
        Object first = a.holder();
        Object second = b.holder();
        if (first != SegmentMemory.HIDDEN_ARRAY && second != SegmentMemory.HIDDEN_ARRAY) return first == second;
        return a.root()
                .segment()
                .flatMap(one -> b.root().segment().flatMap(one::asOverlappingSlice))
                .isPresent();
    }
}
