package io.hocket.core.engine;

import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;

/// Receives a message of any type and size, into memory that is made to fit it.
public final class WholeReceive extends Receive {
    private Memory content = Spans.scratch(Type.BYTE, 0);
    private Type messageType = Type.BYTE;

    WholeReceive(Engine engine, Context context, int from, int tag) {
        super(engine);
        prepare(context, from, tag, content, 0, 0, Type.BYTE);
    }

    @Override
    void sizeFor(Type type, long messageBytes) {
        messageType = type;
        try {
            content = Spans.scratch(Type.BYTE, messageBytes);
            retarget(content);
        } catch (OutOfMemoryError e) {
            lose("has " + messageBytes + " bytes, for which the heap has no room. Raise -Xmx", e);
        }
    }

    /// Returns the message's bytes, once this has finished.
    public Memory content() {
        return content;
    }

    public Type messageType() {
        return messageType;
    }
}
