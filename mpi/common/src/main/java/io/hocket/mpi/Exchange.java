package io.hocket.mpi;

import io.hocket.Messages;
import io.hocket.Request;
import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import io.hocket.runtime.Extensions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// A collective as one round of messages, which the program's own receives cannot see.
///
/// It serves where the engine's collectives do not fit MPI's: a receive count may be an upper bound, each block may
/// have its own datatype, and the ranks may be neighbours or two groups. Ranks make their calls in one order, and
/// messages do not overtake each other, so all calls can share their tags.
public final class Exchange {
    /// Two messages between the same ranks in one call may need telling apart.
    static final int TAGS = 2;

    private record Transfer(Memory memory, int peer, int tag) {}

    private final Endpoint endpoint;
    private final List<Transfer> sends = new ArrayList<>();
    private final List<Transfer> receives = new ArrayList<>();

    Exchange(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    Exchange send(Memory memory, int to, int lane) {
        if (to != Messages.NO_RANK) sends.add(transfer(Memory.readable(memory), to, lane));
        return this;
    }

    Exchange receive(Memory memory, int from, int lane) {
        if (from != Messages.NO_RANK) receives.add(transfer(Memory.writable(memory), from, lane));
        return this;
    }

    private Transfer transfer(Memory memory, int peer, int lane) {
        return new Transfer(memory, endpoint.sideOffset + peer, Extensions.FIRST_SIDE_TAG + lane);
    }

    /// Returns the request, unless the call is to `wait`.
    @Nullable
    Request run(boolean wait) {
        return run(wait, () -> {});
    }

    @Nullable
    Request run(boolean wait, Runnable lastStep) {
        List<Request> parts = new ArrayList<>(sends.size() + receives.size());
        for (Transfer each : receives) parts.add(endpoint.side.startReceive(each.memory, each.peer, each.tag));
        for (Transfer each : sends) parts.add(endpoint.side.startSend(each.memory, each.peer, each.tag));
        Request whole = Composite.of(parts, lastStep);
        if (!wait) return whole;
        whole.await();
        return null;
    }

    /// Sends each rank its bytes, if it has any, and returns those of the ranks that `sends` names. It waits.
    public static byte[] @Nullable [] ofBytes(Endpoint endpoint, byte[] @Nullable [] outgoing, IntPredicate sends) {
        List<Request> started = new ArrayList<>();
        for (int to = 0; to < outgoing.length; to++) {
            byte[] bytes = outgoing[to];
            if (bytes == null) continue;
            started.add(endpoint.side.startSend(
                    Spans.ofArray(bytes, bytes.length, Type.OBJECT), to, Extensions.FIRST_SIDE_TAG));
        }
        byte[] @Nullable [] incoming = new byte[endpoint.size()][];
        for (int from = 0; from < incoming.length; from++) {
            if (sends.test(from)) incoming[from] = endpoint.side.receiveObject(from, Extensions.FIRST_SIDE_TAG);
        }
        Request.awaitAll(started.toArray(new Request[0]));
        return incoming;
    }
}
