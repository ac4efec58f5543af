package io.hocket.collectives;

import io.hocket.Blocks;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.NativeBuffer;
import io.hocket.core.memory.Spans;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// A copy of a confined span that any thread may touch.
final class Mirror {
    private final NativeBuffer buffer = new NativeBuffer();
    private final Memory original;
    private final Memory copy;
    private final @Nullable Blocks blocks;

    /// @param blocks the only parts to copy back, if not all
    Mirror(Memory original, @Nullable Blocks blocks) {
        this.original = original;
        this.blocks = blocks;
        long address = buffer.ensure(original.bytes());
        this.copy = Spans.ofSegment(MemorySegment.ofAddress(address).reinterpret(original.bytes()), original.type());
    }

    Memory filled() {
        Memory.copy(original, 0, copy, 0, original.bytes());
        return copy;
    }

    void copyBack() {
        Memory target = Memory.writable(original);
        if (blocks == null) {
            Memory.copy(copy, 0, target, 0, target.bytes());
            return;
        }
        int elementBytes = target.type().bytes();
        for (int member = 0; member < blocks.size(); member++) {
            long at = blocks.offset(member) * elementBytes;
            if (blocks.count(member) > 0) Memory.copy(copy, at, target, at, blocks.count(member) * elementBytes);
        }
    }

    void free() {
        buffer.trim(0);
    }
}
