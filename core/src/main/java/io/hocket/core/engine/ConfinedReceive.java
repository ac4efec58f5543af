package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.NativeBuffer;
import org.jspecify.annotations.Nullable;

/// A started receive into memory that only one thread may touch. From the first part that another thread takes in,
/// the message is put aside, and the owner copies it over when it collects the request.
final class ConfinedReceive extends Receive {
    private final Memory confined;
    private @Nullable NativeBuffer aside;
    private long asideFrom;
    private long asideTo;

    ConfinedReceive(Engine engine, Memory confined) {
        super(engine);
        this.confined = confined;
    }

    @Override
    protected void store(Memory target, long targetAt, long offset, long address, long length) {
        if (aside == null) {
            if (target.isAccessibleByCurrentThread()) {
                super.store(target, targetAt, offset, address, length);
                return;
            }
            aside = new NativeBuffer();
            asideFrom = offset;
        }
        long start = aside.ensure(bytes() - asideFrom);
        Memory.copy(Native.MEMORY, address, Native.MEMORY, start + offset - asideFrom, length);
        asideTo = offset + length;
    }

    @Override
    protected void deliver() {
        if (aside == null) return;
        if (!confined.isAccessibleByCurrentThread()) {
            throw new HocketException("a receive into a confined span must be awaited by the thread that owns it");
        }
        Memory.copy(Native.MEMORY, aside.address(), Memory.writable(confined), asideFrom, asideTo - asideFrom);
        aside.trim(0);
        aside = null;
    }
}
