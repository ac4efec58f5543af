package mpi;

import io.hocket.mpi.ErrorClass;
import io.hocket.mpi.Groups;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// An ordered set of processes.
public final class Group implements Freeable {
    private io.hocket.@Nullable Group members;

    Group(io.hocket.Group members) {
        this.members = members;
    }

    io.hocket.Group members() {
        if (members == null) throw ErrorClass.GROUP.error("the group has been freed");
        return members;
    }

    /// Returns the number of processes.
    public int getSize() throws MPIException {
        return Errhandler.general().call(this::members).size();
    }

    /// Returns this process's rank, or [MPI#UNDEFINED].
    public int getRank() throws MPIException {
        return Errhandler.general()
                .call(() -> members().rankOf(Library.get().session.process().name()))
                .orElse(MPI.UNDEFINED);
    }

    @Override
    public void free() throws MPIException {
        if (!equals(MPI.GROUP_EMPTY)) members = null;
    }

    /// Returns whether this has been freed.
    public boolean isNull() {
        return members == null;
    }

    /// Returns the ranks in `to` of some ranks of `from`, with [MPI#UNDEFINED] for those that it lacks.
    public static int[] translateRanks(Group from, int[] ranks, Group to) throws MPIException {
        return Errhandler.general()
                .call(() -> Groups.translate(from.members(), ranks, to.members(), MPI.PROC_NULL, MPI.UNDEFINED));
    }

    /// Returns [MPI#IDENT], [MPI#SIMILAR] or [MPI#UNEQUAL].
    public static int compare(Group one, Group other) throws MPIException {
        return Comm.numberOf(Errhandler.general().call(() -> Groups.compare(one.members(), other.members())));
    }

    /// Returns the members of `one`, followed by those of `other` that it lacks.
    public static Group union(Group one, Group other) throws MPIException {
        return made(() -> one.members().union(other.members()));
    }

    /// Returns the members of `one` that are in `other`.
    public static Group intersection(Group one, Group other) throws MPIException {
        return made(() -> one.members().intersection(other.members()));
    }

    /// Returns the members of `one` that are not in `other`.
    public static Group difference(Group one, Group other) throws MPIException {
        return made(() -> one.members().difference(other.members()));
    }

    /// Returns the members with these ranks, in the order given.
    public Group incl(int[] ranks) throws MPIException {
        return made(() -> Groups.include(members(), ranks));
    }

    /// Returns the members without these ranks.
    public Group excl(int[] ranks) throws MPIException {
        return made(() -> Groups.exclude(members(), ranks));
    }

    /// Like [#incl], with triples of first rank, last rank and stride.
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return made(() -> Groups.include(members(), Groups.ranksIn(members(), ranges)));
    }

    /// Like [#excl], with triples of first rank, last rank and stride.
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return made(() -> Groups.exclude(members(), Groups.ranksIn(members(), ranges)));
    }

    private static Group made(Supplier<io.hocket.Group> members) throws MPIException {
        return new Group(Errhandler.general().call(members));
    }
}
