package io.hocket.spawnd;

import io.hocket.spawnd.client.Note;
import java.time.Duration;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/// Follows what ranks report and how they end, and decides whether the job has failed and through whom.
///
/// One failure causes others, and their news can arrive first. So after the first fault the verdict waits for the
/// *suspects*: ranks that were already gone at that moment, and ranks that a failed rank says it lost.
final class JobState {
    static final Duration WAIT_FOR_SUSPECTS = Duration.ofSeconds(1);

    private final int size;
    private final IntPredicate isGone;
    private final LongSupplier clockNanos;
    private final BitSet joined = new BitSet();
    private final BitSet left = new BitSet();
    private final BitSet expendable = new BitSet();
    private final BitSet ended = new BitSet();
    /// Ranks that ended without joining, and have not been blamed for it.
    private final BitSet absent = new BitSet();

    private final BitSet goneFirst = new BitSet();
    private final BitSet suspects = new BitSet();
    /// The first fault of each rank, in order of arrival.
    private final Map<Integer, Fault> faults = new LinkedHashMap<>();

    private long firstFaultNanos;
    private boolean throughPmi;

    /// @param isGone whether a rank's process has died, even if its exit status has yet to arrive
    JobState(int size, IntPredicate isGone, LongSupplier clockNanos) {
        this.size = size;
        this.isGone = isGone;
        this.clockNanos = clockNanos;
    }

    void reported(int rank, Note note) {
        switch (note.kind()) {
            case JOINED -> {
                joined.set(rank);
                throughPmi |= note.number() == Note.THROUGH_PMI;
            }
            case LEFT -> left.set(rank);
            case EXPENDABLE -> expendable.set(rank);
            case THREW, UNRUNNABLE, ABORTED -> add(Fault.reported(rank, note));
            default -> {}
        }
        checkForAbsentee();
    }

    /// Records a rank's end. All its reports must have been recorded.
    void ended(int rank, int status) {
        ended.set(rank);
        if (!joined.get(rank)) absent.set(rank);
        // A job may outlive any of its ranks, but not all of them.
        if (expendable.get(rank) && !left.get(rank) && !(allEnded() && left.isEmpty())) return;
        boolean first = faults.isEmpty() || goneFirst.get(rank);
        if (status != 0) add(Fault.exited(rank, status, first));
        else if (joined.get(rank) && !left.get(rank)) add(Fault.neverLeft(rank, first, throughPmi));
        checkForAbsentee();
    }

    boolean hasFault() {
        return !faults.isEmpty();
    }

    boolean allEnded() {
        return ended.cardinality() == size;
    }

    /// Returns whether every rank that is in the job has ended or has failed.
    boolean allKnowTheEnd() {
        return joined.stream().allMatch(rank -> ended.get(rank) || left.get(rank) || faults.containsKey(rank));
    }

    /// Returns the fault that ends the job, once that is decided.
    Optional<Fault> rootCause() {
        boolean settled = suspects.stream().allMatch(rank -> ended.get(rank) || faults.containsKey(rank));
        if (!settled && clockNanos.getAsLong() - firstFaultNanos < WAIT_FOR_SUSPECTS.toNanos()) return Optional.empty();
        return faults.values().stream().min(Comparator.comparing(Fault::evidence));
    }

    private void checkForAbsentee() {
        if (joined.isEmpty()) return;
        absent.stream().forEach(rank -> add(Fault.neverJoined(rank, joined.nextSetBit(0), throughPmi)));
        absent.clear();
    }

    private void add(Fault fault) {
        if (faults.isEmpty()) {
            firstFaultNanos = clockNanos.getAsLong();
            IntStream.range(0, size).filter(isGone).forEach(goneFirst::set);
            suspects.or(goneFirst);
        }
        faults.putIfAbsent(fault.rank(), fault);
        if (fault.lostPeer() >= 0 && fault.lostPeer() < size) suspects.set(fault.lostPeer());
    }
}
