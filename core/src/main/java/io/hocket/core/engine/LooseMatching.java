package io.hocket.core.engine;

import io.hocket.Type;
import io.hocket.core.engine.EngineLock.Lease;
import io.hocket.core.memory.Native;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// The ways in which MPI matches messages and Hocket's own calls do not. Making one lets `BYTE` match any type on the
/// context. Sources and tags must have been checked.
public final class LooseMatching {
    private final Engine engine;
    private final Context context;

    public LooseMatching(Engine engine, Context context) {
        this.engine = engine;
        this.context = context;
        context.bytesMatchAnyType = true;
    }

    public WholeReceive startWhole(int from, int tag) {
        Lease lease = engine.lock.lock();
        try {
            return post(from, tag);
        } finally {
            engine.lock.unlock(lease);
        }
    }

    /// Like [#startWhole], but only if the message has come. No other thread can take it in between.
    public @Nullable WholeReceive startWholeIfWaiting(int from, int tag) {
        Lease lease = engine.lock.lock();
        try {
            return context.unexpected.find(from, tag) == null ? null : post(from, tag);
        } finally {
            engine.lock.unlock(lease);
        }
    }

    private WholeReceive post(int from, int tag) {
        context.checkOpen();
        WholeReceive receive = new WholeReceive(engine, context, from, tag);
        receive.start();
        engine.detach(receive);
        return receive;
    }

    /// Returns the first `int` of a waiting message of type `OBJECT`, which travels with its announcement too.
    public OptionalInt preview(int from, int tag) {
        Lease lease = engine.lock.lock();
        try {
            Message message = context.unexpected.find(from, tag);
            if (message == null || message.type != Type.OBJECT || message.bytes < Integer.BYTES) {
                return OptionalInt.empty();
            }
            return OptionalInt.of(message.sendId == Message.EAGER ? Native.intAt(message.address, 0) : message.preview);
        } finally {
            engine.lock.unlock(lease);
        }
    }
}
