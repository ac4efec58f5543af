package io.hocket.runtime.window;

import io.hocket.core.memory.Native;

/// The locks of one rank's part of a window, in its shared memory.
///
///     offset  field    writer                  taken by        holds
///          0  updater  any rank on the host    compareAndSet   1 while an accumulation or atomic call is at work
///          8  scratch  the holder of updater   plain access    one operand
///        128  holders  any rank on the host    compareAndSet   the number of shared holders, or -1 for a sole one
///
/// Both locks are given up by a releasing store or an atomic add. The owner acts for ranks on other hosts.
record Guard(long address) {
    static final long BYTES = 256;
    private static final long SCRATCH_OFFSET = 8;
    private static final long HOLDERS_OFFSET = 128;
    private static final long EXCLUSIVE = -1;

    boolean tryBeginUpdate() {
        return Native.compareAndSetLong(address, 0, 1);
    }

    void endUpdate() {
        Native.putLongRelease(address, 0);
    }

    long scratch() {
        return address + SCRATCH_OFFSET;
    }

    boolean tryLock(boolean exclusive) {
        long holders = Native.getLongAcquire(address + HOLDERS_OFFSET);
        return (exclusive ? holders == 0 : holders != EXCLUSIVE)
                && Native.compareAndSetLong(address + HOLDERS_OFFSET, holders, exclusive ? EXCLUSIVE : holders + 1);
    }

    void unlock(boolean exclusive) {
        Native.getAndAddLong(address + HOLDERS_OFFSET, exclusive ? -EXCLUSIVE : -1);
    }
}
