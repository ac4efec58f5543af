package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Hosts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;

/// One message in the round by which ranks on several hosts merge a small record, so that all end with the same.
///
/// Idea: records merge up a binomial tree on each host, by recursive doubling among the hosts' lowest ranks, and come
/// back down. The records of lower ranks, or hosts, are always on the left.
/// Cost: about log2(h) messages in a row on the network for h hosts, and 2 log2(r) in shared memory for r ranks a host.
public record Turn(Kind kind, int peer) {
    /// What a rank does with its record.
    public enum Kind {
        SEND,
        MERGE_LEFT,
        MERGE_RIGHT,
        REPLACE
    }

    /// Returns a rank's turns, in order.
    public static List<Turn> of(int rank, Hosts hosts) {
        int host = hosts.hostOf(rank);
        List<Integer> mates = hosts.ranksOf(host);
        Tree tree = Tree.binomial(mates.indexOf(rank), mates.size(), 0);
        List<Turn> turns = new ArrayList<>();
        for (int child : tree.children()) turns.add(new Turn(Kind.MERGE_RIGHT, mates.get(child)));
        if (tree.isRoot()) {
            amongHosts(
                    new Hypercube(host, hosts.count()),
                    (kind, other) ->
                            turns.add(new Turn(kind, hosts.ranksOf(other).getFirst())));
        } else {
            turns.add(new Turn(Kind.SEND, mates.get(tree.parent())));
            turns.add(new Turn(Kind.REPLACE, mates.get(tree.parent())));
        }
        for (int child : tree.children().reversed()) turns.add(new Turn(Kind.SEND, mates.get(child)));
        return turns;
    }

    private static void amongHosts(Hypercube cube, ObjIntConsumer<Kind> turns) {
        int host = cube.rank();
        if (cube.isPaired() && host % 2 == 0) {
            turns.accept(Kind.SEND, host + 1);
            turns.accept(Kind.REPLACE, host + 1);
            return;
        }
        if (cube.isPaired()) turns.accept(Kind.MERGE_LEFT, host - 1);
        for (int bit = 1; bit < cube.corners(); bit *= 2) {
            int partner = cube.partner(bit);
            turns.accept(Kind.SEND, partner);
            turns.accept(partner < host ? Kind.MERGE_LEFT : Kind.MERGE_RIGHT, partner);
        }
        if (cube.isPaired()) turns.accept(Kind.SEND, host - 1);
    }
}
