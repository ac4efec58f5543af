package io.hocket.core.memory;

import io.hocket.HocketException;
import io.hocket.SharedSpan;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/// A [SharedBlock] as users see it: through an arena of its own, whose closing stops every access from this process.
final class SharedMemory extends SegmentMemory implements SharedSpan {
    private static final long PATIENCE_NANOS = 5_000_000_000L;

    private final Arena arena;
    private final SharedBlock ownBlock;
    private final Consumer<SharedSpan> onClose;

    SharedMemory(SharedBlock block, Type type, long count, Arena arena, Consumer<SharedSpan> onClose) {
        super(MemorySegment.ofAddress(block.address()).reinterpret(count * type.bytes(), arena, null), type, block);
        this.arena = arena;
        this.ownBlock = block;
        this.onClose = onClose;
    }

    @Override
    public MemorySegment memory() {
        return segment;
    }

    @Override
    public synchronized void close() {
        if (!arena.scope().isAlive()) return;
        closeArena();
        ownBlock.release();
        onClose.accept(this);
    }

    /// A transfer on another thread holds the arena open for the length of one copy.
    private void closeArena() {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        while (true) {
            try {
                arena.close();
                return;
            } catch (IllegalStateException held) {
                if (System.nanoTime() - deadline > 0) {
                    throw new HocketException(
                            "the " + this + " cannot be closed while a channel or a native call uses it", held);
                }
                Thread.yield();
            }
        }
    }

    @Override
    public String toString() {
        return "shared " + super.toString();
    }
}
