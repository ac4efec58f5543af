package io.hocket.mpi;

import io.hocket.Group;
import io.hocket.HocketException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// MPI's calls on groups that [Group] lacks.
public final class Groups {
    public static final Group EMPTY = new Group(List.of());

    private Groups() {}

    public static Endpoint.Likeness compare(Group one, Group other) {
        if (one.equals(other)) return Endpoint.Likeness.IDENTICAL;
        boolean sameMembers =
                one.size() == other.size() && one.difference(other).size() == 0;
        return sameMembers ? Endpoint.Likeness.SIMILAR : Endpoint.Likeness.UNEQUAL;
    }

    /// Returns the ranks in `to` of some ranks of `from`.
    ///
    /// @param noRank the dialect's `PROC_NULL`, which stays what it is
    /// @param undefined what stands for a process that `to` lacks
    public static int[] translate(Group from, int[] ranks, Group to, int noRank, int undefined) {
        return Arrays.stream(ranks)
                .map(rank -> rank == noRank
                        ? rank
                        : to.rankOf(include(from, rank).members().getFirst()).orElse(undefined))
                .toArray();
    }

    public static Group include(Group group, int... ranks) {
        try {
            return group.include(ranks);
        } catch (HocketException e) {
            throw ErrorClass.RANK.error(String.valueOf(e.getMessage()), e);
        }
    }

    public static Group exclude(Group group, int[] ranks) {
        return group.difference(include(group, ranks));
    }

    /// Returns the ranks that triples of first, last and stride stand for.
    public static int[] ranksIn(Group group, int[][] ranges) {
        IntStream.Builder ranks = IntStream.builder();
        for (int[] range : ranges) {
            if (range.length < 3 || range[2] == 0) {
                throw ErrorClass.ARG.error(
                        Arrays.toString(range) + " is not a range: first, last, and a stride other than 0");
            }
            for (long rank = range[0]; range[2] > 0 ? rank <= range[1] : rank >= range[1]; rank += range[2]) {
                if (rank < 0 || rank >= group.size()) {
                    throw ErrorClass.RANK.error("there is no rank %d in a group of %d".formatted(rank, group.size()));
                }
                ranks.add((int) rank);
            }
        }
        return ranks.build().toArray();
    }
}
