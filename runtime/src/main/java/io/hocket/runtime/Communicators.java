package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.collectives.Board;
import io.hocket.control.ControlGroup;
import io.hocket.control.ControlPlane;
import io.hocket.control.Tag;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.memory.SharedBlock;
import io.hocket.core.reduce.Folder;
import io.hocket.core.transport.Transport;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Makes a job's communicators.
///
/// Each rank picks its own free ids for a new communicator and tells the others on the control plane, so threads that
/// make communicators at once never compete for an id. The new rank 0 then allocates the collective area and
/// announces it.
final class Communicators {
    /// The part of a channel that tells it from the others of its process.
    private static final int CHANNEL_BITS = 44;

    private static final long NO_AREA = -1;

    /// What a rank asks for.
    ///
    /// @param check anything else that the ranks need to compare
    record Wish(boolean joins, int colour, int key, long check) {}

    /// What a rank tells the others.
    record Offer(Wish wish, int parentRank, long messageChannel, long collectiveChannel) {
        private static final int BYTES = 3 * Integer.BYTES + 1 + 3 * Long.BYTES;

        byte[] pack() {
            return ByteBuffer.allocate(BYTES)
                    .put((byte) (wish.joins ? 1 : 0))
                    .putInt(wish.colour)
                    .putInt(wish.key)
                    .putLong(wish.check)
                    .putInt(parentRank)
                    .putLong(messageChannel)
                    .putLong(collectiveChannel)
                    .array();
        }

        static Offer unpack(byte[] packed) {
            ByteBuffer in = ByteBuffer.wrap(packed);
            Wish wish = new Wish(in.get() != 0, in.getInt(), in.getInt(), in.getLong());
            return new Offer(wish, in.getInt(), in.getLong(), in.getLong());
        }
    }

    /// A collective area of this rank's whose communicator it has closed, though others may not have.
    private record Retired(SharedBlock block, Board board) {}

    private final JoinedJob job;
    private final ControlPlane plane;
    private final Transport transport;
    private final Engine engine;
    private final Folder folder = new Folder();
    private final List<Retired> retired = new ArrayList<>();
    private boolean closed;

    Communicators(JoinedJob job, ControlPlane plane, Transport transport, Engine engine) {
        this.job = job;
        this.plane = plane;
        this.transport = transport;
        this.engine = engine;
    }

    /// The world's contexts are each rank's first two, so their channels are the same everywhere.
    Communicator world(int size, long areaLocation) {
        Context messages = engine.openContext();
        Context collectives = engine.openContext();
        int[] worldRanks = IntStream.range(0, size).toArray();
        for (Context context : List.of(messages, collectives)) {
            long[] channels = new long[size];
            Arrays.fill(channels, context.channel());
            engine.bind(context, worldRanks, channels);
        }
        Board board = attach(collectives, areaLocation);
        return new Communicator(
                job,
                engine,
                messages,
                collectives,
                board,
                folder,
                controlGroup(worldRanks, messages.channel()),
                worldRanks,
                null);
    }

    /// Makes a communicator for each colour, and returns this rank's, or null if it joins none.
    ///
    /// @param purpose the call that the ranks must all be making
    /// @param review sees every rank's offer, and throws, on all ranks alike, if they do not fit together
    @Nullable
    Communicator divide(Communicator parent, String purpose, Wish wish, Consumer<List<Offer>> review) {
        Context messages = engine.openContext();
        Context collectives = null;
        Communicator made = null;
        try {
            collectives = engine.openContext();
            parent.agreeOn(purpose);
            Offer own = new Offer(wish, parent.rank(), messages.channel(), collectives.channel());
            List<Offer> offers = parent.control.allGather(Tag.COMM_CID, own.pack()).stream()
                    .map(Offer::unpack)
                    .toList();
            review.accept(offers);
            if (wish.joins) made = assemble(parent, membersOf(offers, wish.colour), messages, collectives);
            return made;
        } finally {
            if (made == null) {
                engine.close(messages);
                if (collectives != null) engine.close(collectives);
            }
        }
    }

    static List<Offer> membersOf(List<Offer> offers, int colour) {
        return offers.stream()
                .filter(offer -> offer.wish.joins && offer.wish.colour == colour)
                .sorted(Comparator.comparingInt(offer -> offer.wish.key))
                .toList();
    }

    private Communicator assemble(Communicator parent, List<Offer> members, Context messages, Context collectives) {
        int[] worldRanks = members.stream()
                .mapToInt(offer -> parent.worldRanks[offer.parentRank])
                .toArray();
        engine.bind(
                messages,
                worldRanks,
                members.stream().mapToLong(Offer::messageChannel).toArray());
        engine.bind(
                collectives,
                worldRanks,
                members.stream().mapToLong(Offer::collectiveChannel).toArray());
        ControlGroup control = controlGroup(worldRanks, members.getFirst().messageChannel);

        SharedBlock area = control.rank() == 0 ? createArea(control) : null;
        Board board = attach(collectives, area != null ? area.location() : awaitArea(control));
        Runnable onClose = area == null ? () -> {} : () -> retire(new Retired(area, board));
        return new Communicator(job, engine, messages, collectives, board, folder, control, worldRanks, onClose);
    }

    /// The first member's rank and channel are known to all members, and belong to no other communicator.
    private ControlGroup controlGroup(int[] worldRanks, long firstChannel) {
        return plane.group(
                (worldRanks[0] + 1L) << CHANNEL_BITS | (firstChannel & ((1L << CHANNEL_BITS) - 1)), worldRanks);
    }

    private SharedBlock createArea(ControlGroup control) {
        freeDeserted();
        SharedBlock area;
        try {
            area = transport.allocate(Board.bytesFor(control.size()));
        } catch (HocketException e) {
            announceArea(control, NO_AREA, String.valueOf(e.getMessage()));
            throw e;
        }
        announceArea(control, area.location(), "");
        return area;
    }

    private static void announceArea(ControlGroup control, long location, String problem) {
        byte[] text = problem.getBytes(StandardCharsets.UTF_8);
        byte[] message = ByteBuffer.allocate(Long.BYTES + text.length)
                .putLong(location)
                .put(text)
                .array();
        control.xcast(Tag.COLL_BACK_FILE_CREATED, 0, message);
    }

    private static long awaitArea(ControlGroup control) {
        ByteBuffer message = ByteBuffer.wrap(control.xcast(Tag.COLL_BACK_FILE_CREATED, 0, null));
        long location = message.getLong();
        if (location != NO_AREA) return location;
        throw new HocketException("the new communicator's rank 0 failed: " + StandardCharsets.UTF_8.decode(message));
    }

    private static Board attach(Context context, long location) {
        return new Board(
                context.link(0).reach(location, Board.bytesFor(context.size())), context.rank(), context.size());
    }

    private synchronized void retire(Retired area) {
        retired.add(area);
        freeDeserted();
    }

    private synchronized void freeDeserted() {
        if (closed) return;
        retired.removeIf(area -> {
            boolean deserted = area.board.isDeserted();
            if (deserted) area.block.release();
            return deserted;
        });
    }

    /// Stops looking at collective areas, which are about to be unmapped.
    synchronized void close() {
        closed = true;
    }
}
