package io.hocket.runtime;

import io.hocket.Modex;
import io.hocket.ProcessTable;
import io.hocket.control.ControlPlane;
import io.hocket.control.WorldModex;
import io.hocket.core.engine.Engine;
import io.hocket.core.reduce.Folder;
import io.hocket.runtime.launch.Membership;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What wire-up gives a rank. In a subworld it serves job after job.
///
/// @param plane null where the ranks have no control driver in common, and so agree through their own links
record Wiring(
        Membership membership,
        @Nullable ControlPlane plane,
        TreeGather tree,
        ProcessTable processes,
        List<Member> worldMembers,
        Transports transport,
        Engine engine,
        Areas areas,
        Folder folder) {
    Modex newModex() {
        return plane != null ? plane.newModex() : new WorldModex(membership.name(), tree.size(), tree::allGather);
    }

    void stop() {
        engine.close();
        if (plane != null) plane.close();
        areas.close();
    }
}
