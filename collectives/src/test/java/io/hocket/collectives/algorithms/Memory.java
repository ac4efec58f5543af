package io.hocket.collectives.algorithms;

import static io.hocket.collectives.algorithms.Simulation.check;

import io.hocket.Blocks;
import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Shape;
import java.util.Arrays;

/// One simulated rank's buffers, which really overlap when it works in place. Refuses any access that a plan may not
/// make. A record that nobody has written is null.
final class Memory {
    private static final int BEING_WRITTEN = -1;

    private final Shape shape;
    private final int inLength;
    private final int outLength;
    private final int scratchLength;
    private final int inBase;
    private final int outBase;
    private final int scratchBase;
    private final Value[] records;
    private final boolean[] writable;

    /// For each record, the number of open transfers that read it, or [#BEING_WRITTEN].
    private final int[] users;

    Memory(Call call, Shape shape, long scratchRecords) {
        this.shape = shape;
        int rank = shape.rank();
        inLength = call.hasIn(rank) ? length(call.hasInBlocks(), shape.inBlocks()) : 0;
        outLength = call.hasOut(rank) ? length(call.hasOutBlocks(), shape.outBlocks()) : 0;
        scratchLength = (int) scratchRecords;
        inBase = shape.inPlace() && call.hasOutBlocks() && !call.hasInBlocks() ? outOffset(rank) : 0;
        if (!shape.inPlace()) outBase = inLength;
        else outBase = call.hasInBlocks() && !call.hasOutBlocks() ? inOffset(rank) : 0;
        scratchBase = Math.max(inBase + inLength, outBase + outLength);
        records = new Value[scratchBase + scratchLength];
        users = new int[records.length];
        writable = new boolean[records.length];
        Arrays.fill(writable, scratchBase, writable.length, true);
    }

    private int length(boolean hasBlocks, Blocks blocks) {
        return (int) (blocks != null ? blocks.extent() : hasBlocks ? shape.count() * shape.size() : shape.count());
    }

    int inOffset(int owner) {
        return offset(shape.inBlocks(), owner);
    }

    int outOffset(int owner) {
        return offset(shape.outBlocks(), owner);
    }

    private int offset(Blocks blocks, int owner) {
        return (int) (blocks != null ? blocks.offset(owner) : owner * shape.count());
    }

    void setIn(int index, Value value) {
        records[inBase + index] = value;
    }

    void setOut(int index, Value value) {
        records[outBase + index] = value;
    }

    Value out(int index) {
        return records[outBase + index];
    }

    void allowWriteToOut(int index) {
        writable[outBase + index] = true;
    }

    /// Claims a region for reading, until [#release].
    void claimToRead(Region region) {
        for (int at = start(region), end = at + (int) region.count(); at < end; at++) {
            check(users[at] != BEING_WRITTEN, "reads what an open transfer writes");
            check(records[at] != null, "reads what was never written");
            users[at]++;
        }
    }

    /// Claims a region for writing, until [#release].
    void claimToWrite(Region region) {
        check(region.buffer() != Region.Buffer.IN, "writes to IN");
        for (int at = start(region), end = at + (int) region.count(); at < end; at++) {
            check(users[at] == 0, "writes what is still in use");
            check(writable[at], "writes outside the output's blocks");
            users[at] = BEING_WRITTEN;
        }
    }

    void release(Region region) {
        for (int at = start(region), end = at + (int) region.count(); at < end; at++) {
            users[at] = Math.max(0, users[at] - 1);
        }
    }

    boolean same(Region one, Region other) {
        return start(one) == start(other) && one.count() == other.count();
    }

    Value[] read(Region region) {
        return Arrays.copyOfRange(records, start(region), start(region) + (int) region.count());
    }

    void write(Region region, Value[] values) {
        check(values.length == region.count(), "has counts that differ");
        System.arraycopy(values, 0, records, start(region), values.length);
    }

    private int start(Region region) {
        return switch (region.buffer()) {
            case IN -> start(region, inBase, inLength);
            case OUT -> start(region, outBase, outLength);
            case SCRATCH -> start(region, scratchBase, scratchLength);
        };
    }

    private static int start(Region region, int base, int length) {
        check(region.offset() >= 0 && region.count() >= 0, "has a negative region");
        check(region.offset() + region.count() <= length, "goes past the end of a buffer");
        return base + (int) region.offset();
    }
}
