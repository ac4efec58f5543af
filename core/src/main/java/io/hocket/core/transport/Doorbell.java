package io.hocket.core.transport;

import io.hocket.core.memory.Native;
import io.hocket.core.os.Linux;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// A futex in shared memory on which one thread of its owner sleeps, and which any process rings.
///
///     offset  field    writer                      holds
///          0  armed    the sleeper 1, a ringer 0   whether the owner wants to be woken
///          8  timeout  the sleeper                 a `timespec`
///
/// The sleeper arms the bell with a full fence, looks for work once more, and sleeps. A ringer publishes its work and
/// then reads the bell *without* a fence, which would cost a cache miss on every message. So it can miss a bell that
/// is being armed while its own store is still on the way. The sleeper therefore keeps its first sleep short, and
/// every sleep finite: the race can delay a message by that first sleep, and can never lose one.
public final class Doorbell {
    public static final int BYTES = 24;

    private static final long TIMEOUT_OFFSET = 8;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final long address;

    @SuppressWarnings("UnusedVariable") // It keeps the memory.
    private @Nullable MemorySegment ownMemory;

    public Doorbell(long address) {
        this.address = address;
    }

    /// Returns a bell that only this process can ring.
    public static Doorbell unshared() {
        MemorySegment memory = Arena.ofAuto().allocate(BYTES, Long.BYTES);
        Doorbell bell = new Doorbell(memory.address());
        bell.ownMemory = memory;
        return bell;
    }

    public boolean isArmed() {
        return Native.getIntAcquire(address) != 0;
    }

    /// Wakes the sleeper, if there is one. Otherwise this is a read of a cached line.
    public void ring() {
        if (isArmed()) wake();
    }

    private void wake() {
        if (disarm()) Linux.futexWake(address);
    }

    public void arm() {
        Native.getAndSetInt(address, 1);
    }

    /// Returns whether the bell was still armed.
    public boolean disarm() {
        return Native.getAndSetInt(address, 0) != 0;
    }

    /// Sleeps until the armed bell rings or the time is up, and returns whether it rang.
    public boolean sleep(long nanos) {
        Native.putLong(address + TIMEOUT_OFFSET, nanos / NANOS_PER_SECOND);
        Native.putLong(address + TIMEOUT_OFFSET + Long.BYTES, nanos % NANOS_PER_SECOND);
        Linux.futexWait(address, 1, address + TIMEOUT_OFFSET);
        return Native.getIntAcquire(address) == 0;
    }
}
