package io.hocket.collectives;

import io.hocket.Blocks;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.NativeBuffer;
import io.hocket.core.memory.Spans;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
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
        List<Memory> results = parts(copy, blocks);
        List<Memory> targets = parts(target, blocks);
        for (int i = 0; i < results.size(); i++)
            Memory.copy(results.get(i), 0, targets.get(i), 0, results.get(i).bytes());
    }

    /// Returns whether [#copyBack] would write any of this memory, or of these blocks of it.
    boolean covers(@Nullable Memory memory, @Nullable Blocks itsBlocks) {
        if (memory == null || !original.overlaps(memory)) return false;
        List<Memory> theirs = parts(memory, itsBlocks);
        return parts(original, blocks).stream().anyMatch(part -> theirs.stream().anyMatch(part::overlaps));
    }

    /// Returns false once the span has been freed, and its addresses may belong to another.
    boolean isOpen() {
        return original.isOpen();
    }

    private static List<Memory> parts(Memory memory, @Nullable Blocks blocks) {
        if (blocks == null) return List.of(memory);
        return IntStream.range(0, blocks.size())
                .filter(member -> blocks.count(member) > 0)
                .mapToObj(member -> memory.slice(blocks.offset(member), blocks.count(member)))
                .toList();
    }

    void free() {
        buffer.trim(0);
    }
}
