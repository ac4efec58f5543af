package io.hocket.collectives;

import io.hocket.Type;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.Receive;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Native;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Operator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A receive that can combine each part of its message with an operand, reading the part where it lies.
final class FoldingReceive extends Receive {
    private final Folder folder;
    private @Nullable Operator op;
    private @Nullable Memory operand;
    private Type elementType = Type.BYTE;
    private long operandAt;
    private boolean messageFirst;

    FoldingReceive(Engine engine, Folder folder) {
        super(engine);
        this.folder = folder;
    }

    void foldWith(Operator operator, Type type, Memory memory, long at, boolean peerFirst) {
        op = operator;
        elementType = type;
        operand = memory;
        operandAt = at;
        messageFirst = peerFirst;
    }

    void stopFolding() {
        op = null;
        operand = null;
    }

    @Override
    protected boolean isPlainCopy() {
        return op == null;
    }

    @Override
    protected void store(Memory target, long targetAt, long offset, long address, long length) {
        if (op == null) {
            super.store(target, targetAt, offset, address, length);
            return;
        }
        Memory own = Objects.requireNonNull(operand);
        long ownAt = operandAt + offset;
        long at = targetAt + offset;
        if (messageFirst) folder.fold(op, elementType, Native.MEMORY, address, own, ownAt, target, at, length);
        else folder.fold(op, elementType, own, ownAt, Native.MEMORY, address, target, at, length);
    }
}
