package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.RankFailedException;
import io.hocket.collectives.Tags;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Messenger;
import io.hocket.spawnd.client.Fields;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes a communicator of the members of another that are still there, while more of them may die.
///
/// Idea: every rank sends its channels to all others, and hears from each or learns that it is gone. Then the ranks
/// take turns, from the lowest: each adopts the last proposal that it got, or makes its own, and passes it to all
/// higher ranks. The lowest rank that lives through its turn reaches them all, and nothing else is proposed after it.
/// A death is never assumed, only seen, so that is enough for agreement.
/// Cost: p steps and 3p(p - 1)/2 small messages.
final class Shrinking {
    private static final long NO_AREA = -1;

    private final Communicator old;
    private final Messenger messenger;
    private final Ends ends;
    private final long[][] channels;

    /// The members, and where the first of them has the collective area.
    private BitSet chosen = new BitSet();

    private long areaLocation = NO_AREA;
    private Areas.@Nullable Area ownArea;

    private Shrinking(Communicator old) {
        Context side = old.ends.get(Ends.COLLECTIVES);
        this.old = old;
        this.messenger = new Messenger(old.ends.engine(), side);
        this.ends = Ends.ofComm(old.ends.engine());
        this.channels = new long[old.size()][Ends.COLLECTIVES + 1];
    }

    static Communicator shrink(Communicator old) {
        Shrinking shrinking = new Shrinking(old);
        try {
            old.ends.engine().giveUp(old.ends.contexts());
            shrinking.hearAll();
            shrinking.agree();
            return shrinking.assemble();
        } catch (RuntimeException failure) {
            shrinking.ends.close();
            throw failure;
        }
    }

    private void hearAll() {
        sendToAllFrom(0, ends.writeChannels(new Fields.Writer()).toBytes());
        for (int member = 0; member < old.size(); member++) {
            Fields.Reader offer = receive(member);
            if (offer == null) continue;
            channels[member] = Ends.readChannels(offer);
            chosen.set(member);
        }
    }

    private void agree() {
        boolean adopted = false;
        for (int member = 0; member < old.rank(); member++) {
            Fields.Reader proposal = receive(member);
            if (proposal == null) continue;
            chosen = BitSet.valueOf(proposal.getBytes());
            areaLocation = proposal.getLong();
            adopted = true;
        }
        if (!adopted) propose();
        sendToAllFrom(
                old.rank() + 1,
                new Fields.Writer()
                        .putBytes(chosen.toByteArray())
                        .putLong(areaLocation)
                        .toBytes());
    }

    private void propose() {
        chosen.clear(0, old.rank());
        if (!Member.areAllLocal(members())) return;
        ownArea = old.job.wiring.areas().allocate(chosen.cardinality());
        areaLocation = ownArea.block().location();
    }

    private Communicator assemble() {
        if (!chosen.get(old.rank())) {
            throw new HocketException(
                    "rank " + old.rank() + ": the other ranks have lost this one, and go on without it");
        }
        List<long[]> theirs = new ArrayList<>();
        chosen.stream().forEach(member -> theirs.add(channels[member]));
        return old.job.communicators.assembleAt(
                ends, members(), theirs, chosen.get(0, old.rank()).cardinality(), areaLocation, ownArea);
    }

    private List<Member> members() {
        return chosen.stream().mapToObj(old.members::get).toList();
    }

    private void sendToAllFrom(int first, byte[] message) {
        for (int member = first; member < old.size(); member++) messenger.sendLastWord(message, member, Tags.SHRINK);
    }

    /// Returns null if the member is gone.
    private Fields.@Nullable Reader receive(int member) {
        try {
            return new Fields.Reader(messenger.receiveLastWord(member, Tags.SHRINK));
        } catch (RankFailedException gone) {
            return null;
        }
    }
}
