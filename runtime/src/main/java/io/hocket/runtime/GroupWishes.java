package io.hocket.runtime;

import io.hocket.Group;
import io.hocket.HocketException;
import io.hocket.ProcessName;
import io.hocket.runtime.Communicators.Offer;
import io.hocket.runtime.Communicators.Wish;
import java.util.List;
import java.util.Set;

/// Turns "a communicator of this group" into a split, and checks that the ranks' groups fit together.
final class GroupWishes {
    private GroupWishes() {}

    static Wish of(Group group, Group parent, int rank) {
        Set<ProcessName> available = Set.copyOf(parent.members());
        for (ProcessName member : group.members()) {
            if (!available.contains(member)) {
                throw new HocketException(
                        "rank %d: the group has process %s, which is not in the communicator".formatted(rank, member));
            }
        }
        int key = group.members().indexOf(parent.members().get(rank));
        if (key < 0) return new Wish(false, 0, 0, 0);
        return new Wish(true, parent.members().indexOf(group.members().getFirst()), key, digest(group.members()));
    }

    /// Throws unless each rank that joins gets exactly the group that it passed.
    static void review(List<Offer> offers, Group parent) {
        for (int colour : offers.stream()
                .mapToInt(offer -> offer.wish().colour())
                .distinct()
                .toArray()) {
            List<Offer> members = Communicators.membersOf(offers, colour);
            List<Integer> ranks = members.stream().map(Offer::parentRank).toList();
            long actual = digest(ranks.stream().map(parent.members()::get).toList());
            for (Offer offer : members) {
                if (offer.wish().check() == actual) continue;
                throw new HocketException(("the ranks disagree on a collective: in create, rank %d passed a group that"
                                + " starts with rank %d, but it is not the group of the ranks that did so, %s")
                        .formatted(offer.parentRank(), colour, ranks));
            }
        }
    }

    private static long digest(List<ProcessName> members) {
        long digest = 0;
        for (ProcessName member : members) {
            digest = Long.rotateLeft(digest + member.job() + member.rank() + 1, 23) * 0x9E3779B97F4A7C15L;
        }
        return digest;
    }
}
