package io.hocket;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/// An ordered set of processes, from which [Comm#create] makes a communicator. All its methods are local.
///
/// @param members the processes, in rank order
public record Group(List<ProcessName> members) {
    /// Creates a group.
    ///
    /// @throws HocketException if a process is there twice
    public Group {
        members = List.copyOf(members);
        Set<ProcessName> seen = new HashSet<>();
        for (ProcessName member : members) {
            if (!seen.add(member)) throw new HocketException("process " + member + " is in the group twice");
        }
    }

    /// Returns the number of processes.
    public int size() {
        return members.size();
    }

    /// Returns a process's rank in this group, if it is a member.
    public OptionalInt rankOf(ProcessName process) {
        int rank = members.indexOf(process);
        return rank < 0 ? OptionalInt.empty() : OptionalInt.of(rank);
    }

    /// Returns the members with these ranks, in the order given.
    public Group include(int... ranks) {
        List<ProcessName> chosen = new ArrayList<>();
        for (int rank : ranks) {
            if (rank < 0 || rank >= size()) {
                throw new HocketException("there is no rank %d in a group of %d".formatted(rank, size()));
            }
            chosen.add(members.get(rank));
        }
        return new Group(chosen);
    }

    /// Returns the members without these ranks.
    public Group exclude(int... ranks) {
        return difference(include(ranks));
    }

    /// Returns this group's members, followed by those of `other` that it lacks.
    public Group union(Group other) {
        return new Group(Stream.concat(members.stream(), other.members.stream())
                .distinct()
                .toList());
    }

    /// Returns the members that are in `other` too, in this group's order.
    public Group intersection(Group other) {
        return difference(difference(other));
    }

    /// Returns the members that are not in `other`, in this group's order.
    public Group difference(Group other) {
        Set<ProcessName> excluded = Set.copyOf(other.members);
        return new Group(
                members.stream().filter(member -> !excluded.contains(member)).toList());
    }
}
