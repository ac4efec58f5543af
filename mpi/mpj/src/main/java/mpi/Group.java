package mpi;

import io.hocket.HocketException;
import io.hocket.mpi.Groups;

/// An ordered set of processes.
public class Group implements Freeable {
    /// MPJ Express's code for the empty group.
    public static final int EMPTY = 3;

    final io.hocket.Group members;

    Group(io.hocket.Group members) {
        this.members = members;
    }

    /// Returns the number of processes.
    public int Size() throws MPIException {
        return members.size();
    }

    /// Returns this process's rank, or [MPI#UNDEFINED].
    public int Rank() throws MPIException {
        return members.rankOf(Lifetime.session().process().name()).orElse(MPI.UNDEFINED);
    }

    /// Returns the ranks in `to` of some ranks of `from`, with [MPI#UNDEFINED] for those that it lacks.
    public static int[] Translate_ranks(Group from, int[] ranks, Group to) throws MPIException {
        try {
            return Groups.translate(from.members, ranks, to.members, MPI.PROC_NULL, MPI.UNDEFINED);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns [MPI#IDENT], [MPI#SIMILAR] or [MPI#UNEQUAL].
    public static int Compare(Group one, Group other) throws MPIException {
        return Comm.numberOf(Groups.compare(one.members, other.members));
    }

    /// Returns the members of `one`, followed by those of `other` that it lacks.
    public static Group Union(Group one, Group other) throws MPIException {
        return new Group(one.members.union(other.members));
    }

    /// Returns the members of `one` that are in `other`.
    public static Group Intersection(Group one, Group other) throws MPIException {
        return new Group(one.members.intersection(other.members));
    }

    /// Returns the members of `one` that are not in `other`.
    public static Group Difference(Group one, Group other) throws MPIException {
        return new Group(one.members.difference(other.members));
    }

    /// Returns the members with these ranks, in the order given.
    public Group Incl(int[] ranks) throws MPIException {
        return new Group(MPIException.around(() -> Groups.include(members, ranks)));
    }

    /// Returns the members without these ranks.
    public Group Excl(int[] ranks) throws MPIException {
        return new Group(MPIException.around(() -> Groups.exclude(members, ranks)));
    }

    /// Like [#Incl], with triples of first rank, last rank and stride.
    public Group Range_incl(int[][] ranges) throws MPIException {
        return Incl(MPIException.around(() -> Groups.ranksIn(members, ranges)));
    }

    /// Like [#Excl], with triples of first rank, last rank and stride.
    public Group Range_excl(int[][] ranges) throws MPIException {
        return Excl(MPIException.around(() -> Groups.ranksIn(members, ranges)));
    }

    @Override
    public void free() {}

    /// Does nothing. Being empty, it costs the garbage collector nothing.
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}
}
