package io.hocket.control;

import io.hocket.HocketException;
import io.hocket.control.Call.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Collectives among some of a job's ranks. All members make the same calls in the same order, whatever their tags,
/// and one at a time. A group needs no closing.
///
/// Idea: every member sends its call and its data to rank 0, the leader, which checks that the calls agree and
/// answers all members with the data or with the disagreement. So every call is also a barrier.
/// Cost: 2 steps and 2(p - 1) messages for p ranks. A tree would have a sleeper to wake at each level, and more
/// streams to make.
public final class ControlGroup {
    /// The most bytes that one call carries: an xcast's message, or all parts of an allgather and four bytes for each.
    public static final int MAX_BYTES = 64 * 1024 * 1024;

    private static final byte[] NOTHING = {};
    private static final int AGREED = 0;
    private static final int REFUSED = 1;

    private enum State {
        IDLE,
        IN_CALL,
        /// A call was abandoned, so a later one could take its messages.
        BROKEN
    }

    private final @Nullable Messenger messenger;
    private final long key;
    private final int[] worldRanks;
    private final int rank;
    private final AtomicReference<State> state = new AtomicReference<>(State.IDLE);

    ControlGroup(@Nullable Messenger messenger, long key, int[] worldRanks, int rank) {
        this.messenger = messenger;
        this.key = key;
        this.worldRanks = worldRanks;
        this.rank = rank;
    }

    /// Returns this process's rank in the group.
    public int rank() {
        return rank;
    }

    /// Returns the number of members.
    public int size() {
        return worldRanks.length;
    }

    /// Returns the message of `root` to every member. The others' `message` is ignored.
    public byte[] xcast(Tag tag, int root, byte @Nullable [] message) {
        if (root < 0 || root >= size()) throw error("there is no root %d in a group of %d".formatted(root, size()));
        byte[] mine = rank == root ? message : NOTHING;
        if (mine == null) throw error("the root of an xcast must pass a message");
        return run(new Call(Kind.XCAST, tag, root), mine).getFirst();
    }

    /// Returns every member's bytes, in rank order.
    public List<byte[]> allGather(Tag tag, byte[] mine) {
        return run(new Call(Kind.ALL_GATHER, tag, 0), mine);
    }

    /// Returns once every member has called it.
    public void barrier(Tag tag) {
        run(new Call(Kind.BARRIER, tag, 0), NOTHING);
    }

    /// Makes a call, and returns the parts that its kind shares: none, the root's, or everyone's.
    List<byte[]> run(Call call, byte[] mine) {
        if (mine.length > MAX_BYTES) throw error(tooLarge(call, mine.length));
        Unpacker answer = new Unpacker(converse(call, call.pack().putBytes(mine).toBytes()), "answer", worldRanks[0]);
        if (answer.getByte() != AGREED) throw error(answer.getText());
        List<byte[]> parts = new ArrayList<>();
        while (answer.hasMore()) parts.add(answer.getBytes());
        return parts;
    }

    private byte[] converse(Call call, byte[] request) {
        if (messenger == null || size() == 1) return answer(call, new byte[][] {request});
        messenger.checkInterrupt(); // Nothing has been sent, so the group stays usable.
        State before = state.compareAndExchange(State.IDLE, State.IN_CALL);
        if (before == State.IN_CALL) {
            throw error("cannot start " + call + " while another thread is in a collective call of the same group");
        }
        if (before == State.BROKEN) {
            throw error("cannot start " + call + ": an earlier call of the same group was interrupted or failed");
        }
        State after = State.BROKEN;
        try {
            byte[] answer = rank == 0 ? lead(messenger, call, request) : follow(messenger, call, request);
            after = State.IDLE;
            return answer;
        } finally {
            state.set(after);
        }
    }

    private byte[] follow(Messenger messenger, Call call, byte[] request) {
        int[] leader = {worldRanks[0]};
        messenger.send(call.tag(), leader, key, false, request);
        return messenger.receive(call.tag(), leader, key, true)[0];
    }

    private byte[] lead(Messenger messenger, Call call, byte[] request) {
        int[] others = Arrays.copyOfRange(worldRanks, 1, size());
        byte[][] requests = new byte[size()][];
        requests[0] = request;
        System.arraycopy(messenger.receive(call.tag(), others, key, false), 0, requests, 1, others.length);
        byte[] answer = answer(call, requests);
        messenger.send(call.tag(), others, key, true, answer);
        return answer;
    }

    private byte[] answer(Call call, byte[][] requests) {
        List<byte[]> parts = new ArrayList<>();
        long gatheredBytes = 0;
        for (int member = 0; member < requests.length; member++) {
            Unpacker request = new Unpacker(requests[member], "call", worldRanks[member]);
            Call theirs = Call.unpack(request);
            if (!theirs.agreesWith(call)) return refusal(disagreement(call, member, theirs));
            if (call.kind() == Kind.BARRIER || (call.kind() == Kind.XCAST && member != call.root())) continue;
            parts.add(request.getBytes());
            gatheredBytes += Integer.BYTES + (long) parts.getLast().length;
        }
        if (parts.size() > 1 && gatheredBytes > MAX_BYTES) return refusal(tooLarge(call, gatheredBytes));
        Packer answer = new Packer().putByte(AGREED);
        for (byte[] part : parts) answer.putBytes(part);
        return answer.toBytes();
    }

    private static byte[] refusal(String reason) {
        return new Packer().putByte(REFUSED).putText(reason).toBytes();
    }

    private String disagreement(Call leaders, int member, Call theirs) {
        return ("ranks disagree: rank %d is in %s, but rank %d is in %s. All ranks must make the same collective calls"
                        + " in the same order.")
                .formatted(worldRanks[0], leaders, worldRanks[member], theirs);
    }

    private static String tooLarge(Call call, long bytes) {
        return "%s carries %d bytes, but the limit is %d".formatted(call, bytes, MAX_BYTES);
    }

    private HocketException error(String problem) {
        return new HocketException("rank " + worldRanks[rank] + ": " + problem);
    }
}
