package io.hocket.core.engine;

import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;

/// Receives an encoded object into the room that it is given, or else into an array that is made to fit.
final class ObjectReceive extends Receive {
    private Memory encoded;

    ObjectReceive(Engine engine, Context context, int from, int tag, Memory room) {
        super(engine);
        encoded = room;
        prepare(context, from, tag, room, 0, room.bytes(), Type.OBJECT);
    }

    @Override
    void sizeFor(Type messageType, long messageBytes) {
        if (messageType != Type.OBJECT || messageBytes <= encoded.bytes()) return;
        try {
            int length = Math.toIntExact(messageBytes);
            encoded = Spans.ofArray(new byte[length], length, Type.OBJECT);
            retarget(encoded);
        } catch (OutOfMemoryError e) {
            lose("is an object of " + messageBytes + " bytes, for which the heap has no room. Raise -Xmx", e);
        }
    }

    Memory encoded() {
        return encoded.slice(0, bytes());
    }
}
