package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.RankFailedException;
import io.hocket.collectives.Board;
import io.hocket.collectives.Tags;
import io.hocket.control.ControlGroup;
import io.hocket.control.ControlPlane;
import io.hocket.control.Tag;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.Messenger;
import io.hocket.spawnd.client.Fields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Makes a job's communicators, and ends them.
///
/// The ranks of a world that has a control plane agree there. Other communicators, such as those that span hosts or
/// jobs, agree with their own collectives and messages.
final class Communicators {
    /// The part of a channel that tells it from the others of its process.
    private static final int CHANNEL_BITS = 44;

    private static final long NO_AREA = -1;

    /// What a rank asks for.
    ///
    /// @param check anything else that the ranks need to compare
    record Wish(boolean joins, int colour, int key, long check) {}

    /// What a rank tells the others.
    @SuppressWarnings("ArrayRecordComponent")
    record Offer(Wish wish, int parentRank, long[] channels) {
        static byte[] pack(Wish wish, int parentRank, Ends ends) {
            Fields.Writer out = new Fields.Writer()
                    .putFlag(wish.joins)
                    .putInt(wish.colour)
                    .putInt(wish.key)
                    .putLong(wish.check);
            return ends.writeChannels(out.putInt(parentRank)).toBytes();
        }

        static Offer unpack(byte[] packed) {
            Fields.Reader in = new Fields.Reader(packed);
            return new Offer(
                    new Wish(in.getFlag(), in.getInt(), in.getInt(), in.getLong()), in.getInt(), Ends.readChannels(in));
        }
    }

    private final JoinedJob job;
    private final Wiring wiring;
    private final Engine engine;
    private final Set<Communicator> open = ConcurrentHashMap.newKeySet();

    Communicators(JoinedJob job, Wiring wiring) {
        this.job = job;
        this.wiring = wiring;
        this.engine = wiring.engine();
    }

    /// The world's contexts are each rank's first two, so their channels are the same everywhere.
    static Ends bindWorld(Engine engine, List<Member> members) {
        Ends ends = Ends.ofComm(engine);
        List<long[]> channels = Collections.nCopies(members.size(), ends.channels());
        ends.bind(Ends.MESSAGES, members, channels, engine.worldRank(), false);
        ends.bind(Ends.COLLECTIVES, members, channels, engine.worldRank(), false);
        return ends;
    }

    Communicator world(Ends ends, long areaLocation) {
        List<Member> members = wiring.worldMembers();
        Board board = Member.areAllLocal(members) ? attach(ends, areaLocation) : null;
        return new Communicator(
                job, members, ends, board, controlGroup(members, List.of(ends.channels())), false, null);
    }

    /// Returns a communicator of this process alone.
    Communicator self() {
        Ends ends = Ends.ofComm(engine);
        return assemble(
                ends, List.of(wiring.worldMembers().get(engine.worldRank())), List.of(ends.channels()), 0, false);
    }

    /// Makes a communicator for each colour, and returns this rank's, or null if it joins none.
    ///
    /// @param purpose the call that the ranks must all be making
    /// @param review sees every rank's offer, and throws, on all ranks alike, if they do not fit together
    @Nullable
    Communicator divide(Communicator parent, String purpose, Wish wish, Consumer<List<Offer>> review) {
        Ends ends = Ends.ofComm(engine);
        Communicator made = null;
        try {
            byte[] own = Offer.pack(wish, parent.rank(), ends);
            List<byte[]> packed = Commitment.allOrNone(parent, purpose, () -> {
                parent.agreeOn(purpose);
                return parent.control != null && !job.outlivesFailures
                        ? parent.control.allGather(Tag.COMM_CID, own)
                        : Rounds.allGather(parent, own);
            });
            List<Offer> offers = packed.stream().map(Offer::unpack).toList();
            review.accept(offers);
            if (!wish.joins) return null;
            List<Offer> joining = membersOf(offers, wish.colour);
            made = assemble(
                    ends,
                    joining.stream()
                            .map(offer -> parent.members.get(offer.parentRank))
                            .toList(),
                    joining.stream().map(Offer::channels).toList(),
                    joining.stream().map(Offer::parentRank).toList().indexOf(parent.rank()),
                    false);
            return made;
        } finally {
            if (made == null) ends.close();
        }
    }

    static List<Offer> membersOf(List<Offer> offers, int colour) {
        return offers.stream()
                .filter(offer -> offer.wish.joins && offer.wish.colour == colour)
                .sorted(Comparator.comparingInt(offer -> offer.wish.key))
                .toList();
    }

    /// Makes a communicator of members that know each other's channels. If they are on one host, its rank 0 allocates
    /// the collective area.
    ///
    /// @param disconnects whether closing it is collective even if all members are of this world
    Communicator assemble(Ends ends, List<Member> members, List<long[]> channels, int rank, boolean disconnects) {
        boolean foreign = Member.anyForeign(members);
        boolean dynamic = foreign || disconnects;
        ends.bind(Ends.MESSAGES, members, channels, rank, dynamic);
        ends.bind(Ends.COLLECTIVES, members, channels, rank, dynamic);
        ControlGroup control = foreign ? null : controlGroup(members, channels);
        ControlGroup announcer = dynamic ? null : control;
        Areas.Area area = null;
        try {
            Board board = null;
            if (Member.areAllLocal(members)) {
                if (rank == 0) area = createArea(ends, announcer, members.size());
                try {
                    board = attach(ends, area != null ? area.block().location() : awaitArea(ends, announcer));
                } catch (RankFailedException rankZeroIsGone) {
                    if (!foreign && !job.outlivesFailures) throw rankZeroIsGone;
                    // Others may have the communicator already. On a board of its own, this rank's calls fail as theirs
                    // do.
                    area = wiring.areas().allocate(members.size());
                    board = new Board(area.block().address(), rank, members.size());
                }
            }
            Communicator made = new Communicator(job, members, ends, board, control, dynamic, area);
            open.add(made);
            return made;
        } catch (RuntimeException failure) {
            ends.close();
            if (dynamic) engine.disconnect(ends.contexts());
            throw failure;
        }
    }

    /// Like [#assemble], for members that already know where the collective area is, if they are on one host.
    ///
    /// @param area that area, at the rank that has allocated it
    Communicator assembleAt(
            Ends ends,
            List<Member> members,
            List<long[]> channels,
            int rank,
            long location,
            Areas.@Nullable Area area) {
        boolean dynamic = Member.anyForeign(members);
        ends.bind(Ends.MESSAGES, members, channels, rank, dynamic);
        ends.bind(Ends.COLLECTIVES, members, channels, rank, dynamic);
        Board board = Member.areAllLocal(members) ? attach(ends, location) : null;
        Communicator made = new Communicator(job, members, ends, board, null, dynamic, area);
        open.add(made);
        return made;
    }

    /// The first member's rank and channel are known to all members, and belong to no other communicator.
    private @Nullable ControlGroup controlGroup(List<Member> members, List<long[]> channels) {
        ControlPlane plane = wiring.plane();
        if (plane == null || job.outlivesFailures) return null;
        int[] worldRanks = new int[members.size()];
        for (int i = 0; i < worldRanks.length; i++)
            worldRanks[i] = members.get(i).process().name().rank();
        long firstChannel = channels.getFirst()[Ends.MESSAGES] & ((1L << CHANNEL_BITS) - 1);
        return plane.group((worldRanks[0] + 1L) << CHANNEL_BITS | firstChannel, worldRanks);
    }

    private Areas.Area createArea(Ends ends, @Nullable ControlGroup control, int size) {
        Areas.Area area;
        try {
            area = wiring.areas().allocate(size);
        } catch (HocketException e) {
            announceArea(ends, control, NO_AREA, String.valueOf(e.getMessage()));
            throw e;
        }
        announceArea(ends, control, area.block().location(), "");
        return area;
    }

    private void announceArea(Ends ends, @Nullable ControlGroup control, long location, String problem) {
        byte[] message = new Fields.Writer().putLong(location).putText(problem).toBytes();
        if (control != null) {
            control.xcast(Tag.COLL_BACK_FILE_CREATED, 0, message);
            return;
        }
        Context context = ends.get(Ends.COLLECTIVES);
        Messenger messenger = new Messenger(engine, context);
        for (int member = 1; member < context.size(); member++) {
            try {
                if (!context.hasLost(member)) messenger.sendObject(message, member, Tags.AREA);
            } catch (RankFailedException justNow) {
                // The members that were told already have their communicator, so the rest must get theirs.
            }
        }
    }

    private long awaitArea(Ends ends, @Nullable ControlGroup control) {
        Fields.Reader message = new Fields.Reader(
                control != null
                        ? control.xcast(Tag.COLL_BACK_FILE_CREATED, 0, null)
                        : new Messenger(engine, ends.get(Ends.COLLECTIVES)).receiveObject(0, Tags.AREA));
        long location = message.getLong();
        if (location != NO_AREA) return location;
        throw new HocketException("the new communicator's rank 0 failed: " + message.getText());
    }

    private static Board attach(Ends ends, long location) {
        Context context = ends.get(Ends.COLLECTIVES);
        return new Board(
                context.link(0).reach(location, Board.bytesFor(context.size())), context.rank(), context.size());
    }

    /// Returns the communicators that have not been closed, other than a world that lasts as long as its engine.
    List<Communicator> open() {
        return List.copyOf(open);
    }

    /// Closes communicators side by side, so that ranks may name them in any order.
    void close(List<Communicator> communicators) {
        List<Context> dynamic = new ArrayList<>();
        List<Areas.Area> dynamicAreas = new ArrayList<>();
        for (Communicator comm : communicators) {
            if (!open.remove(comm)) continue;
            comm.refuseCalls();
            if (comm.disconnects) dynamic.addAll(comm.ends.contexts());
            if (comm.area == null) continue;
            if (comm.disconnects) dynamicAreas.add(comm.area);
            else wiring.areas().retire(comm.area, Objects.requireNonNull(comm.board));
        }
        if (!dynamic.isEmpty()) engine.disconnect(dynamic);
        dynamicAreas.forEach(wiring.areas()::free);
    }
}
