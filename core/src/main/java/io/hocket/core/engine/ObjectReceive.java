package io.hocket.core.engine;

import io.hocket.Type;
import io.hocket.core.memory.Spans;

/// Receives an encoded object into an array that is made to fit it.
final class ObjectReceive extends Receive {
    private byte[] encoded = {};

    ObjectReceive(Engine engine, Context context, int from, int tag) {
        super(engine);
        prepare(context, from, tag, Spans.ofArray(encoded, 0, Type.OBJECT), 0, 0, Type.OBJECT);
    }

    @Override
    void sizeFor(Type messageType, long messageBytes) {
        if (messageType != Type.OBJECT) return;
        try {
            encoded = new byte[Math.toIntExact(messageBytes)];
            retarget(Spans.ofArray(encoded, encoded.length, Type.OBJECT));
        } catch (OutOfMemoryError e) {
            lose("is an object of " + messageBytes + " bytes, for which the heap has no room. Raise -Xmx", e);
        }
    }

    byte[] encoded() {
        return encoded;
    }
}
