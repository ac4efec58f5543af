package io.hocket.collectives;

import io.hocket.core.memory.Native;

/// A communicator's collective area: shared memory in which its ranks meet. In each round every rank posts a stamp
/// that says what it is calling, perhaps with a payload, and reads everyone else's.
///
///     offset      field     writer     published by  holds
///          0      broken    any rank   setRelease    the rank, plus one, that gave up in the middle of a call
///          8      sleepers  any rank   getAndAdd     how many ranks need their bell rung after a round
///        128      closed    each rank  setRelease    a long for each rank: 1 once it has closed the communicator
///     cellsAt     cells     each rank  setRelease    for each rank, for even and odd rounds: a stamp and a word
///     payloadsAt  payloads  each rank  the stamp     for each rank, for even and odd rounds: [#capacityBytes]
///
/// A payload of up to 8 bytes is the cell's word. Two of everything is enough: a rank posts round n + 2 only after it
/// has seen every stamp of round n + 1, and no rank posts that before it has finished reading round n. The cells of
/// two ranks share a cache line, since one line going back and forth is quicker than two crossing.
public final class Board {
    /// The low bits of a stamp, which count rounds.
    static final int ROUND_BITS = 3;

    static final int NOBODY = -1;

    private static final int ROUND_MASK = (1 << ROUND_BITS) - 1;
    private static final int BROKEN_OFFSET = 0;
    private static final int SLEEPERS_OFFSET = 8;
    private static final int CLOSED_OFFSET = 128;
    private static final int LINE_PAIR_BYTES = 128;
    private static final int HALF_CELL_BYTES = 16;

    private final long base;
    private final int rank;
    private final int size;
    private final long cells;
    private final int cellStride;
    private final long payloads;
    private final int capacityBytes;

    private long round;
    private long stamp;
    private boolean wordMustAgree;
    private int awaited;
    private int dissenter;

    /// @param base the address of [#bytesFor] bytes, which start as zeros
    public Board(long base, int rank, int size) {
        this.base = base;
        this.rank = rank;
        this.size = size;
        this.cells = base + cellsAt(size);
        this.cellStride = size == 2 ? 2 * HALF_CELL_BYTES : LINE_PAIR_BYTES;
        this.payloads = base + payloadsAt(size);
        this.capacityBytes = capacityBytes(size);
    }

    public static long bytesFor(int size) {
        return payloadsAt(size) + 2L * size * capacityBytes(size);
    }

    /// Returns the largest payload. It has room for a long about each rank. Where [Choice] streams reductions, more
    /// saves rounds, but every communicator pays for it.
    static int capacityBytes(int size) {
        if (size > 2 && size <= 8) return 32 * 1024;
        long share = Math.clamp(Integer.highestOneBit(128 * 1024 / size), 1024, 16 * 1024);
        return (int) Math.max(share, Native.alignUp((long) size * Long.BYTES, LINE_PAIR_BYTES));
    }

    private static long cellsAt(int size) {
        return Native.alignUp(CLOSED_OFFSET + (long) size * Long.BYTES, LINE_PAIR_BYTES);
    }

    private static long payloadsAt(int size) {
        return cellsAt(size) + (long) size * LINE_PAIR_BYTES;
    }

    int rank() {
        return rank;
    }

    int size() {
        return size;
    }

    /// Returns where to write this rank's payload for the round that it is about to post.
    long nextPayload(long bytes) {
        return payload(round + 1, bytes) + rank * payloadStride(bytes);
    }

    /// Returns where rank 0's payload for the current round is. Each rank's is one [#payloadStride] further.
    long firstPayload(long bytes) {
        return payload(round, bytes);
    }

    long payloadStride(long bytes) {
        return bytes <= Long.BYTES ? cellStride : 2L * capacityBytes;
    }

    private long payload(long ofRound, long bytes) {
        return bytes <= Long.BYTES ? cell(ofRound, 0) + Long.BYTES : payloads + (ofRound & 1) * capacityBytes;
    }

    private long cell(long ofRound, int member) {
        return cells + (long) member * cellStride + (ofRound & 1) * HALF_CELL_BYTES;
    }

    /// Starts a round in which the ranks must agree on `signature`.
    void post(long signature) {
        stamp = signature << ROUND_BITS | (++round & ROUND_MASK);
        Native.putLongRelease(cell(round, rank), stamp); // Pairs with hasMet.
        wordMustAgree = false;
        awaited = 0;
        dissenter = NOBODY;
    }

    /// Starts a round in which the ranks must agree on `word` too. It takes the place of a small payload.
    void post(long signature, long word) {
        Native.putLong(cell(round + 1, rank) + Long.BYTES, word);
        post(signature);
        wordMustAgree = true;
    }

    /// Returns whether every rank has posted the current round.
    boolean hasMet() {
        for (int member = awaited; member < size; member++) {
            if (member == rank) continue;
            long theirs = Native.getLongAcquire(cell(round, member));
            if (((theirs ^ stamp) & ROUND_MASK) != 0) {
                awaited = member;
                return false;
            }
            if ((theirs != stamp || (wordMustAgree && word(member) != word(rank))) && dissenter == NOBODY) {
                dissenter = member;
            }
        }
        awaited = size;
        return true;
    }

    boolean hasPosted(int member) {
        return ((Native.getLongAcquire(cell(round, member)) ^ stamp) & ROUND_MASK) == 0;
    }

    private long word(int member) {
        return Native.getLong(cell(round, member) + Long.BYTES);
    }

    /// Returns a rank that had not posted when [#hasMet] last looked.
    int awaited() {
        return awaited;
    }

    /// Returns a rank that posted something other than this one did, or [#NOBODY]. If any two ranks differ, every
    /// rank differs from one of them, so all find out in the same round.
    int dissenter() {
        return dissenter;
    }

    boolean hasSleepers() {
        return Native.getLongAcquire(base + SLEEPERS_OFFSET) != 0;
    }

    void addSleepers(int count) {
        Native.getAndAddLong(base + SLEEPERS_OFFSET, count);
    }

    void markBroken() {
        Native.compareAndSetLong(base + BROKEN_OFFSET, 0, rank + 1L);
    }

    /// Returns the rank that gave up in the middle of a call, or [#NOBODY].
    int brokenBy() {
        return (int) Native.getLongAcquire(base + BROKEN_OFFSET) - 1;
    }

    /// Says that this rank will not touch the area again.
    void markClosed() {
        Native.putLongRelease(base + CLOSED_OFFSET + (long) rank * Long.BYTES, 1);
    }

    boolean hasClosed(int member) {
        return Native.getLongAcquire(base + CLOSED_OFFSET + (long) member * Long.BYTES) != 0;
    }

    /// Returns whether every rank has closed the communicator, so that the area may be freed.
    public boolean isDeserted() {
        for (int member = 0; member < size; member++) {
            if (!hasClosed(member)) return false;
        }
        return true;
    }
}
