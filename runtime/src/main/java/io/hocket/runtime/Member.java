package io.hocket.runtime;

import io.hocket.Group;
import io.hocket.ProcessInfo;
import io.hocket.core.engine.Peer;
import java.util.ArrayList;
import java.util.List;

/// A process in a communicator, and the way to it.
record Member(ProcessInfo process, Peer peer) {
    static List<Peer> peersOf(List<Member> members) {
        List<Peer> peers = new ArrayList<>(members.size());
        for (Member member : members) peers.add(member.peer);
        return peers;
    }

    static Group groupOf(List<Member> members) {
        return new Group(members.stream().map(member -> member.process.name()).toList());
    }
}
