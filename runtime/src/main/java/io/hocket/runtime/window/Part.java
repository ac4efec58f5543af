package io.hocket.runtime.window;

import io.hocket.Op;
import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.Spans;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Operator;
import org.jspecify.annotations.Nullable;

/// One rank's memory in a window, as a process that can touch it sees it. The methods that update it need
/// [Guard#tryBeginUpdate] first.
///
/// @param origin where the rank's first byte is in `memory`
record Part(Memory memory, long origin, Guard guard, Folder folder) {
    void write(long at, Memory source) {
        if (isNative() && source.bytes() <= Memory.COPY_PIECE_BYTES) source.read(0, origin + at, source.bytes());
        else Memory.copy(source, 0, memory, origin + at, source.bytes());
    }

    void read(long at, Memory target) {
        if (isNative() && target.bytes() <= Memory.COPY_PIECE_BYTES) target.write(0, origin + at, target.bytes());
        else Memory.copy(memory, origin + at, target, 0, target.bytes());
    }

    boolean isNative() {
        return memory == Native.MEMORY;
    }

    /// @param operand null to change nothing
    /// @param op null to replace the elements
    @SuppressWarnings("ReferenceEquality")
    void update(long at, @Nullable Memory operand, @Nullable Operator op, @Nullable Memory previous) {
        if (op == Op.SUM && operand != null && operand.count() == 1 && isNative() && isCounter(operand.type())) {
            add(at, operand, previous);
            return;
        }
        if (operand != null && previous != null && operand.overlaps(previous)) operand = Spans.copyOf(operand);
        if (previous != null) read(at, previous);
        if (operand == null) return;
        if (op == null) {
            write(at, operand);
            return;
        }
        synchronized (folder) {
            folder.fold(op, operand.type(), memory, origin + at, operand, 0, memory, origin + at, operand.bytes());
        }
    }

    private static boolean isCounter(Type type) {
        return type == Type.LONG || type == Type.INT;
    }

    private void add(long at, Memory operand, @Nullable Memory previous) {
        long scratch = guard.scratch();
        long address = origin + at;
        operand.read(0, scratch, operand.bytes());
        if (previous != null) previous.write(0, address, operand.bytes());
        if (operand.type() == Type.LONG) Native.putLong(address, Native.getLong(address) + Native.getLong(scratch));
        else Native.putInt(address, Native.intAt(address, 0) + Native.intAt(scratch, 0));
    }

    /// Writes `value` if the place has the bits of `expected`, and returns what it had.
    Memory compareAndExchange(long at, Memory expected, Memory value) {
        Memory found = Spans.scratch(value.type(), value.count());
        read(at, found);
        if (haveSameBits(found, expected)) write(at, value);
        return found;
    }

    static boolean haveSameBits(Memory scratch, Memory other) {
        return scratch.segment()
                        .orElseThrow()
                        .mismatch(Spans.copyOf(other).segment().orElseThrow())
                < 0;
    }
}
