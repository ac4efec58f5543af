package io.hocket.bench;

import io.hocket.Comm;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Locale;

/// Where a benchmark's buffers lie.
enum Memory {
    HEAP,
    NATIVE,
    SHARED,
    /// Every other element of an array of doubles.
    STRIDED;

    static Memory named(String name) {
        for (Memory memory : values()) {
            if (memory.name().equalsIgnoreCase(name)) return memory;
        }
        throw new IllegalArgumentException("--memory is '" + name + "', but must be heap, native, shared or strided");
    }

    Buffer allocate(Comm world, Type type, int bytes) {
        int count = bytes / type.bytes();
        return switch (this) {
            case HEAP ->
                type == Type.DOUBLE ? new Buffer.Doubles(new double[count]) : new Buffer.Bytes(new byte[count]);
            case NATIVE -> {
                Arena arena = Arena.ofShared();
                MemorySegment memory = arena.allocate(bytes, Long.BYTES);
                yield new Buffer.OffHeap(Span.of(memory, type), memory, arena::close);
            }
            case STRIDED -> new Buffer.Strided(new double[2 * (bytes / Double.BYTES)]);
            case SHARED -> {
                SharedSpan span = world.allocate(type, count);
                yield new Buffer.OffHeap(span, span.memory(), span::close);
            }
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
