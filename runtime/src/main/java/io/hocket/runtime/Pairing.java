package io.hocket.runtime;

import io.hocket.Intercomm;
import io.hocket.ProcessName;
import io.hocket.spawnd.client.Fields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/// Makes an intercommunicator of two groups whose leaders can already talk, as `MPI_Intercomm_create` does. Ranks of
/// one world have their links; any others get new ones from a [Bridge].
final class Pairing {
    private static final String PURPOSE = "the making of an intercommunicator";

    /// Who a rank is, and where it will listen.
    @SuppressWarnings("ArrayRecordComponent")
    private record Card(ProcessName name, long[] channels) {
        static byte[] pack(ProcessName name, Ends ends) {
            return ends.writeChannels(new Fields.Writer().putLong(name.job()).putInt(name.rank()))
                    .toBytes();
        }

        static Card unpack(byte[] packed) {
            Fields.Reader in = new Fields.Reader(packed);
            return new Card(new ProcessName(in.getLong(), in.getInt()), Ends.readChannels(in));
        }
    }

    private Pairing() {}

    /// Collective over both groups.
    static Intercomm connect(Communicator local, int leader, UnaryOperator<byte[]> swap) {
        Ends ends = Ends.ofIntercomm(local.ends.engine());
        try {
            ProcessName self = local.job.processes().self().name();
            List<byte[]> packed = new ArrayList<>(Rounds.allGather(local, Card.pack(self, ends)));
            byte[] ours = new Fields.Writer().putParts(packed).toBytes();
            byte[] theirs = Rounds.fromRoot(local, leader, PURPOSE, () -> swap.apply(ours));
            packed.addAll(new Fields.Reader(theirs).getParts());
            List<Card> cards = packed.stream().map(Card::unpack).toList();
            if (cards.stream().allMatch(card -> card.name().job() == self.job()))
                return withinWorld(local, ends, cards);
        } catch (RuntimeException failure) {
            ends.close();
            throw failure;
        }
        ends.close();
        return Bridge.build(local, leader, PURPOSE, Bridge.Side.BY_LOT, swap::apply)
                .proven();
    }

    /// The group whose rank 0 is lower in the world comes first.
    private static Intercomm withinWorld(Communicator local, Ends ends, List<Card> oursThenTheirs) {
        List<Member> world = local.job.wiring.worldMembers();
        List<Member> members = new ArrayList<>();
        List<long[]> channels = new ArrayList<>();
        for (Card card : oursThenTheirs) {
            members.add(world.get(card.name().rank()));
            channels.add(card.channels());
        }
        var _ = Member.groupOf(members); // Refuses groups that overlap.
        int size = local.size();
        int shift = world.indexOf(members.getFirst()) < world.indexOf(members.get(size)) ? 0 : members.size() - size;
        Collections.rotate(members, shift);
        Collections.rotate(channels, shift);
        return Intercommunicator.assemble(
                local.job, ends, members, channels, shift == 0 ? size : shift, shift + local.rank());
    }
}
