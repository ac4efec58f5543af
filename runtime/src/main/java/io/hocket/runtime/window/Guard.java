package io.hocket.runtime.window;

import io.hocket.core.memory.Native;

/// The locks of one rank's part of a window, in its shared memory.
///
///     offset  field    writer                  taken by        holds
///          0  updater  any rank on the host    compareAndSet   1 while an accumulation or atomic call is at work
///          8  scratch  the holder of updater   plain access    one operand
///        128  holders  any rank on the host    compareAndSet   the number of shared holders, or -1 for a sole one
///        136  sleepers any rank on the host    compareAndSet   1 if some rank is to be woken by the next unlock
///
/// Both locks are given up by a releasing store or an atomic add. The owner acts for ranks on other hosts.
record Guard(long address) {
    static final long BYTES = 256;
    private static final long SCRATCH_OFFSET = 8;
    private static final long HOLDERS_OFFSET = 128;
    private static final long SLEEPERS_OFFSET = 136;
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
        return admits(holders, exclusive)
                && Native.compareAndSetLong(address + HOLDERS_OFFSET, holders, exclusive ? EXCLUSIVE : holders + 1);
    }

    boolean looksFree(boolean exclusive) {
        return admits(Native.getLongAcquire(address + HOLDERS_OFFSET), exclusive);
    }

    private static boolean admits(long holders, boolean exclusive) {
        return exclusive ? holders == 0 : holders != EXCLUSIVE;
    }

    /// Look at the lock once more after this.
    void askToBeWoken() {
        Native.compareAndSetLong(address + SLEEPERS_OFFSET, 0, 1);
    }

    /// Returns whether some rank has asked to be woken.
    boolean unlock(boolean exclusive) {
        Native.getAndAddLong(address + HOLDERS_OFFSET, exclusive ? -EXCLUSIVE : -1);
        return Native.getLongAcquire(address + SLEEPERS_OFFSET) != 0
                && Native.compareAndSetLong(address + SLEEPERS_OFFSET, 1, 0);
    }
}
