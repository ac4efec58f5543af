package io.hocket.runtime;

import io.hocket.ProcessInfo;
import io.hocket.ProcessTable;
import io.hocket.control.ControlPlane;
import io.hocket.core.engine.Engine;
import io.hocket.core.reduce.Folder;
import io.hocket.core.transport.Transport;
import io.hocket.runtime.launch.Membership;
import java.util.ArrayList;
import java.util.List;

/// What wire-up gives a rank. In a subworld it serves job after job.
record Wiring(
        Membership membership,
        ControlPlane plane,
        ProcessTable processes,
        Transport transport,
        Engine engine,
        Areas areas,
        Folder folder) {
    List<Member> worldMembers() {
        List<Member> members = new ArrayList<>();
        for (ProcessInfo process : processes.world())
            members.add(new Member(process, engine.worldPeers().get(members.size())));
        return members;
    }

    void stop() {
        engine.close();
        plane.close();
        areas.close();
    }
}
