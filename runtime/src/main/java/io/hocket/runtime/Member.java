package io.hocket.runtime;

import io.hocket.Group;
import io.hocket.ProcessInfo;
import io.hocket.collectives.plan.Hosts;
import io.hocket.core.engine.Peer;
import java.util.ArrayList;
import java.util.List;

/// A process in a communicator, and the way to it.
///
/// @param place equal for the processes that share memory
record Member(ProcessInfo process, long place, Peer peer) {
    static Hosts hostsOf(List<Member> members) {
        long[] places = new long[members.size()];
        for (int i = 0; i < places.length; i++) places[i] = members.get(i).place;
        return new Hosts(places);
    }

    static boolean anyForeign(List<Member> members) {
        for (Member member : members) {
            if (member.peer.foreign) return true;
        }
        return false;
    }

    static boolean areAllLocal(List<Member> members) {
        for (Member member : members) {
            if (member.peer.remote) return false;
        }
        return true;
    }

    static List<Peer> peersOf(List<Member> members) {
        List<Peer> peers = new ArrayList<>(members.size());
        for (Member member : members) peers.add(member.peer);
        return peers;
    }

    static Group groupOf(List<Member> members) {
        return new Group(members.stream().map(member -> member.process.name()).toList());
    }
}
