package io.hocket.control;

import io.hocket.HocketException;
import io.hocket.Modex;
import io.hocket.ProcessName;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One rank's end of its job's control plane. Thread-safe. It has no thread of its own: callers drive it as they wait.
public final class ControlPlane implements AutoCloseable {
    private static final long WORLD_KEY = 0;

    private final ProcessName self;
    private final @Nullable Messenger messenger;
    private final ControlGroup world;

    private ControlPlane(ProcessName self, int size, @Nullable Messenger messenger) {
        this.self = self;
        this.messenger = messenger;
        int[] ranks = new int[size];
        for (int rank = 0; rank < size; rank++) ranks[rank] = rank;
        this.world = new ControlGroup(messenger, WORLD_KEY, ranks, self.rank());
    }

    /// Joins a job of `size` ranks, waiting for its [ControlDriver] to appear in `folder`. A job of one rank has nobody
    /// to talk to, so it needs no folder, no JVM flag and none of Aeron's classes.
    ///
    /// @param failureCheck runs whenever a wait sleeps, and ends that wait if it throws
    public static ControlPlane connect(Optional<Path> folder, ProcessName self, int size, Runnable failureCheck) {
        if (self.rank() < 0 || self.rank() >= size) {
            throw new HocketException("there is no rank %d in a job of %d".formatted(self.rank(), size));
        }
        if (size == 1) return new ControlPlane(self, size, null);
        if (folder.isEmpty()) {
            throw new HocketException("rank %d: a job of %d ranks needs a control driver".formatted(self.rank(), size));
        }
        JvmFlags.requireForAeron();
        return new ControlPlane(self, size, new Messenger(new DriverFolder(folder.get()), self, size, failureCheck));
    }

    /// Returns the group of all ranks.
    public ControlGroup world() {
        return world;
    }

    /// Returns a group of `worldRanks`, in that order, which include this rank. This is a local call: what other
    /// members have already sent is waiting for it.
    ///
    /// @param key equal on all members, not zero, and not the key of another group that any of them still uses
    public ControlGroup group(long key, int[] worldRanks) {
        int[] members = worldRanks.clone();
        if (key == WORLD_KEY) throw badGroup(members, "has key 0, which is the world's");
        BitSet seen = new BitSet(world.size());
        int rank = -1;
        for (int i = 0; i < members.length; i++) {
            int member = members[i];
            if (member < 0 || member >= world.size()) throw badGroup(members, "is not within a job of " + world.size());
            if (seen.get(member)) throw badGroup(members, "has rank " + member + " twice");
            seen.set(member);
            if (member == self.rank()) rank = i;
        }
        if (rank < 0) throw badGroup(members, "lacks this rank");
        return new ControlGroup(messenger, key, members, rank);
    }

    /// Returns a modex that shares no attribute with any other. Its exchanges are calls of the [#world].
    public Modex newModex() {
        return new WorldModex(self, world);
    }

    ProcessName self() {
        return self;
    }

    /// Returns the number of messages that have arrived and that no call has taken.
    int pendingMessages() {
        return messenger == null ? 0 : messenger.pending();
    }

    /// Leaves the driver, and ends any wait with an exception. Peers can still read what was sent. May be repeated.
    @Override
    public void close() {
        if (messenger != null) messenger.close();
    }

    private HocketException badGroup(int[] members, String problem) {
        return new HocketException(
                "rank %d: the control group %s %s".formatted(self.rank(), Arrays.toString(members), problem));
    }
}
