package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.ProcessInfo;
import io.hocket.ProcessName;
import io.hocket.core.engine.Peer;
import io.hocket.core.transport.TransportProvider;
import io.hocket.spawnd.client.Fields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/// Connects a communicator's ranks to another group. Each group gathers its ranks' *cards*, and the two roots swap
/// those by whatever means they have: the daemon, a port or a socket.
///
/// A rank opens the network only when it has to. If the cards show that some had to and have not, they do, and the
/// roots swap again.
final class Bridge {
    private static final int CARDS_VERSION = 0x486b0002;
    private static final byte[] NO_CARDS = {};

    /// A foreign peer may fill this share of the budget for unexpected messages.
    private static final int SHARES_OF_BUDGET = 64;

    /// Which group comes first when the two are merged.
    enum Side {
        FIRST,
        SECOND,
        BY_LOT
    }

    /// How a root swaps cards.
    interface Exchange {
        byte[] swap(byte[] ours) throws IOException;

        /// Returns whether the other side may be on another host, if that is known beforehand.
        default boolean crossesHosts() {
            return false;
        }

        /// Returns an exchange that starts a job, or answers its parents, and so cannot be repeated.
        static Exchange once(boolean crossesHosts, Exchange exchange) {
            return new Exchange() {
                private boolean used;

                @Override
                public byte[] swap(byte[] ours) throws IOException {
                    if (used) {
                        throw new HocketException(
                                "parents and children share no memory, though they are on one host. Give the parents "
                                        + TransportProvider.CHOICE.name() + "=udp");
                    }
                    used = true;
                    return exchange.swap(ours);
                }

                @Override
                public boolean crossesHosts() {
                    return crossesHosts;
                }
            };
        }
    }

    /// What a peer needs to reach a rank.
    ///
    /// @param lot a random number; those of the two ranks 0 name the connection
    @SuppressWarnings("ArrayRecordComponent")
    private record Card(ProcessInfo process, byte[] address, long credit, long lot, long[] channels) {
        static byte[] pack(Wiring wiring, Ends ends) {
            ProcessInfo self = wiring.processes().self();
            Fields.Writer out = new Fields.Writer()
                    .putLong(self.name().job())
                    .putInt(self.name().rank())
                    .putText(self.host())
                    .putText(self.architecture())
                    .putLong(self.pid())
                    .putBytes(wiring.transport().address())
                    .putLong(WireUp.UNEXPECTED_BYTES.get() / SHARES_OF_BUDGET)
                    .putLong(ThreadLocalRandom.current().nextLong() + self.pid());
            return ends.writeChannels(out).toBytes();
        }

        Transports.Parts parts() {
            return Transports.Parts.of(address);
        }

        static Card unpack(byte[] packed) {
            Fields.Reader in = new Fields.Reader(packed);
            ProcessInfo process = new ProcessInfo(
                    new ProcessName(in.getLong(), in.getInt()), in.getText(), in.getText(), in.getLong(), false);
            return new Card(process, in.getBytes(), in.getLong(), in.getLong(), Ends.readChannels(in));
        }
    }

    private record Groups(List<Card> ours, List<Card> theirs) {}

    private Bridge() {}

    /// Collective over `local`.
    static Intercommunicator build(Communicator local, int root, String purpose, Side side, Exchange exchange) {
        if (root < 0 || root >= local.size()) {
            throw new HocketException("rank %d: %s has root %d, but the ranks are 0 to %d"
                    .formatted(local.rank(), purpose, root, local.size() - 1));
        }
        Ends ends = Ends.ofIntercomm(local.job.wiring.engine());
        try {
            Groups groups = Commitment.allOrNone(local, purpose, () -> meet(local, ends, root, purpose, exchange));
            return link(local, ends, side, groups.ours, groups.theirs);
        } catch (RuntimeException failure) {
            ends.close();
            throw failure;
        }
    }

    private static Groups meet(Communicator local, Ends ends, int root, String purpose, Exchange exchange) {
        Wiring wiring = local.job.wiring;
        local.agreeOn(root == 0 ? purpose : purpose + ", root " + root);
        while (true) {
            byte[] packed = pack(Rounds.allGather(local, Card.pack(wiring, ends)));
            List<Card> ours = unpack(packed);
            byte[] answer = Rounds.fromRoot(
                    local,
                    root,
                    purpose,
                    () -> exchange.crossesHosts() && !areOnNetwork(ours) ? NO_CARDS : checked(exchange.swap(packed)));
            if (answer.length > 0) {
                List<Card> theirs = unpack(answer);
                long place = wiring.transport().place();
                if ((areAt(ours, place) && areAt(theirs, place)) || (areOnNetwork(ours) && areOnNetwork(theirs))) {
                    return new Groups(ours, theirs);
                }
            }
            Rounds.everywhere(local, purpose, wiring.transport()::openNetwork);
        }
    }

    /// Returns whether some of a group's cards are from another place.
    static boolean comeFromElsewhere(byte[] cards, long place) {
        return !areAt(unpack(cards), place);
    }

    private static boolean areAt(List<Card> cards, long place) {
        for (Card card : cards) {
            if (card.parts().place() != place) return false;
        }
        return true;
    }

    private static boolean areOnNetwork(List<Card> cards) {
        return cards.stream().allMatch(card -> card.parts().network().length > 0);
    }

    private static byte[] pack(List<byte[]> cards) {
        return new Fields.Writer().putInt(CARDS_VERSION).putParts(cards).toBytes();
    }

    private static List<Card> unpack(byte[] packed) {
        Fields.Reader in = new Fields.Reader(packed);
        if (in.getInt() != CARDS_VERSION) throw new HocketException("the other side is not this version of Hocket");
        List<Card> cards = new ArrayList<>();
        for (int left = in.getCount(); left > 0; left--) cards.add(Card.unpack(in.getBytes()));
        return cards;
    }

    private static byte[] checked(byte[] theirs) {
        List<Card> cards = unpack(theirs);
        if (cards.isEmpty()) throw new HocketException("the other side has no ranks");
        for (Card card : cards) {
            if (card.channels.length != Ends.BETWEEN + 1)
                throw new HocketException("the other side sent a malformed card");
        }
        return theirs;
    }

    private static Intercommunicator link(
            Communicator local, Ends ends, Side side, List<Card> ours, List<Card> theirs) {
        long ownLot = ours.getFirst().lot;
        long theirLot = theirs.getFirst().lot;
        boolean first = side == Side.BY_LOT ? ownLot < theirLot : side == Side.FIRST;
        long lane = (ownLot + theirLot) | 1;
        long granted = ours.get(local.rank()).credit;
        List<Member> remote = new ArrayList<>();
        for (Card card : theirs) {
            ProcessInfo process = card.process;
            Peer peer = ends.engine().connect(process.name(), card.address, first ? lane : -lane, card.credit, granted);
            remote.add(new Member(
                    new ProcessInfo(
                            process.name(), process.host(), process.architecture(), process.pid(), !peer.remote),
                    card.parts().place(),
                    peer));
        }
        List<Member> members = new ArrayList<>(first ? local.members : remote);
        members.addAll(first ? remote : local.members);
        List<long[]> channels = new ArrayList<>();
        for (Card card : first ? ours : theirs) channels.add(card.channels);
        for (Card card : first ? theirs : ours) channels.add(card.channels);
        int firstSize = first ? ours.size() : theirs.size();
        return Intercommunicator.assemble(
                local.job, ends, members, channels, firstSize, local.rank() + (first ? 0 : firstSize));
    }
}
