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
/// have its own datatype, and the ranks may be neighbours or two groups.
///
/// An [Agreement] goes with it. Unless the call blocks, the messages cannot wait for that, so their tags hold the
/// call's number, and those of a call that fails never match a later one.
public final class Exchange {
    /// Two messages between the same ranks in one call may need telling apart.
    private static final int LANES = 2;

    static final int TAGS = 1 << 28;
    private static final int NO_ROOT = Integer.MIN_VALUE;

    private record Transfer(Memory memory, int peer, int lane) {}

    private final Endpoint endpoint;
    private final String name;
    private final List<Transfer> sends = new ArrayList<>();
    private final List<Transfer> receives = new ArrayList<>();
    private String details = "";
    private int root = NO_ROOT;

    Exchange(Endpoint endpoint, String name) {
        this.endpoint = endpoint;
        this.name = name;
    }

    Exchange withRoot(int rank) {
        root = rank;
        return this;
    }

    /// Adds to the name what else the ranks must agree on.
    Exchange withDetails(String text) {
        details += text;
        return this;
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
        return new Transfer(memory, endpoint.sideOffset + peer, lane);
    }

    /// Returns the tag of lane 0 in the call whose agreement has just been started.
    private static int firstTag(Endpoint endpoint) {
        return Extensions.FIRST_SIDE_TAG + Math.floorMod(LANES * Extensions.collectivesMade(endpoint.messages()), TAGS);
    }

    /// Returns the request, unless the call is to `wait`.
    @Nullable
    Request run(boolean wait) {
        return run(wait, () -> {});
    }

    @Nullable
    Request run(boolean wait, Runnable lastStep) {
        String call = name + details + (root == NO_ROOT ? "" : ", root " + root);
        Agreement agreement = null;
        if (root != NO_ROOT && endpoint.isInter())
            agreement = Agreement.startBetweenGroups(endpoint, name, details, root);
        else if (wait) endpoint.agreeOn(call);
        else agreement = Agreement.start(endpoint, call);
        int tag = firstTag(endpoint);
        if (wait && agreement != null) agreement.await();

        List<Request> parts = new ArrayList<>(sends.size() + receives.size());
        for (Transfer each : receives) parts.add(endpoint.side.startReceive(each.memory, each.peer, tag + each.lane));
        for (Transfer each : sends) parts.add(endpoint.side.startSend(each.memory, each.peer, tag + each.lane));
        Request whole = Composite.of(wait ? null : agreement, parts, lastStep);
        if (!wait) return whole;
        whole.await();
        return null;
    }

    /// Sends each rank its bytes, if it has any, and returns those of the ranks that `sends` names. It waits, and
    /// follows [Endpoint#agreeOn].
    public static byte[] @Nullable [] ofBytes(Endpoint endpoint, byte[] @Nullable [] outgoing, IntPredicate sends) {
        int tag = firstTag(endpoint);
        List<Request> started = new ArrayList<>();
        for (int to = 0; to < outgoing.length; to++) {
            byte[] bytes = outgoing[to];
            if (bytes == null) continue;
            started.add(endpoint.side.startSend(Spans.ofArray(bytes, bytes.length, Type.OBJECT), to, tag));
        }
        byte[] @Nullable [] incoming = new byte[endpoint.size()][];
        for (int from = 0; from < incoming.length; from++) {
            if (sends.test(from)) incoming[from] = endpoint.side.receiveObject(from, tag);
        }
        Request.awaitAll(started.toArray(new Request[0]));
        return incoming;
    }
}
