package io.hocket.control;

import io.hocket.HocketException;
import io.hocket.Modex;
import io.hocket.ProcessName;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;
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

    /// Joins a job. The first call that needs the [ControlDriver] connects to it, and waits for it to appear.
    ///
    /// @param hasLeft is asked about an awaited rank whenever a wait sleeps, and fails that wait
    public static ControlPlane connect(Seat seat, ProcessName self, IntPredicate hasLeft) {
        int size = seat.endpoints().size();
        if (self.rank() < 0 || self.rank() >= size) {
            throw new HocketException("there is no rank %d in a job of %d".formatted(self.rank(), size));
        }
        // A job of one rank has nobody to talk to, and so needs no driver, no JVM flag and none of Aeron's classes.
        return new ControlPlane(self, size, size == 1 ? null : new Messenger(seat, self, hasLeft));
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
        return new WorldModex(
                self, world.size(), mine -> world.run(new Call(Call.Kind.MODEX_EXCHANGE, Tag.WIREUP, 0), mine));
    }

    ProcessName self() {
        return self;
    }

    /// Returns the number of messages that have arrived and that no call has taken.
    int pendingMessages() {
        return messenger == null ? 0 : messenger.pending();
    }

    /// Gives the client back, and ends any wait with an exception. Peers can still read what was sent. May be repeated.
    @Override
    public void close() {
        if (messenger != null) messenger.close();
    }

    private HocketException badGroup(int[] members, String problem) {
        return new HocketException(
                "rank %d: the control group %s %s".formatted(self.rank(), Arrays.toString(members), problem));
    }
}
