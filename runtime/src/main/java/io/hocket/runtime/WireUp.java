package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.ProcessInfo;
import io.hocket.ProcessName;
import io.hocket.collectives.Board;
import io.hocket.control.ControlPlane;
import io.hocket.control.Processes;
import io.hocket.core.Setting;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.Messenger;
import io.hocket.core.os.Place;
import io.hocket.core.reduce.Folder;
import io.hocket.core.transport.Link;
import io.hocket.runtime.launch.Membership;
import io.hocket.spawnd.client.Fields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Turns a place in a job into a working rank, in rounds that the launcher gathers.
///
/// In the first, ranks learn of each other, and then attach the back files of their own place. The second confirms
/// that, and brings network addresses if there are several places. A rank that could not attach becomes a place of
/// its own, which takes a third. Where the job may span hosts, a round before these counts the ranks that share
/// `/dev/shm`.
final class WireUp {
    static final Setting<Long> UNEXPECTED_BYTES = Setting.number(
            "hocket.unexpected.bytes",
            "64m",
            0,
            1L << 40,
            "How much a rank holds of messages that come before their receives; past it, senders keep them");

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /// What a rank says once it has tried to attach its neighbours.
    ///
    /// @param area from rank 0, the world's collective area, if its ranks turn out to be of one place
    /// @param address starts with the rank's place, which is a new one if it could not attach
    @SuppressWarnings("ArrayRecordComponent")
    private record Confirmation(long area, byte[] address) {
        byte[] pack() {
            return new Fields.Writer().putLong(area).putBytes(address).toBytes();
        }

        static Confirmation unpack(byte[] packed) {
            Fields.Reader in = new Fields.Reader(packed);
            return new Confirmation(in.getLong(), in.getBytes());
        }
    }

    private final Membership membership;
    private final ProcessName self;
    private final Transports transports;
    private final List<byte[]> records = new ArrayList<>();
    private final long[] budgets;
    private final long[] places;
    private final @Nullable Link[] links;

    private WireUp(Membership membership, Transports transports) {
        this.membership = membership;
        this.self = membership.name();
        this.transports = transports;
        this.budgets = new long[membership.size()];
        this.places = new long[membership.size()];
        this.links = new Link[membership.size()];
    }

    static JoinedJob join(Membership membership) {
        Transports transports = new Transports(ranksOnHost(membership));
        try {
            return new WireUp(membership, transports).wire();
        } catch (IOException e) {
            transports.close();
            throw cannotJoin(membership, e);
        } catch (RuntimeException | Error failure) {
            transports.close();
            throw failure;
        }
    }

    private static int ranksOnHost(Membership membership) {
        if (membership.size() == 1 || membership.seat().isPresent()) return membership.size();
        byte[] here = new Fields.Writer().putLong(Place.here()).toBytes();
        try {
            return (int) membership.exchange(here).stream()
                    .filter(place -> Arrays.equals(place, here))
                    .count();
        } catch (IOException e) {
            throw cannotJoin(membership, e);
        }
    }

    private static HocketException cannotJoin(Membership membership, IOException cause) {
        return new HocketException(
                "rank " + membership.name().rank() + ": cannot join the job: " + cause.getMessage(), cause);
    }

    private JoinedJob wire() throws IOException {
        boolean attached = introduce();
        long area = self.rank() == 0 && attached && isOnePlace()
                ? transports.allocate(Board.bytesFor(places.length)).location()
                : 0;
        List<Confirmation> confirmations = confirm(attached, area);
        connectRemote(confirmations);
        return build(confirmations.getFirst().area());
    }

    /// Returns whether every rank of this one's place could be attached.
    private boolean introduce() throws IOException {
        List<byte[]> cards = exchange(new Fields.Writer()
                .putBytes(Processes.ownRecord(self))
                .putLong(UNEXPECTED_BYTES.get())
                .putBytes(transports.address())
                .toBytes());
        boolean attached = true;
        for (int rank = 0; rank < places.length; rank++) {
            Fields.Reader card = new Fields.Reader(cards.get(rank));
            records.add(card.getBytes());
            budgets[rank] = card.getLong();
            byte[] address = card.getBytes();
            places[rank] = Transports.Parts.of(address).place();
            if (places[rank] != transports.place()) continue;
            links[rank] = transports.connect(address).orElse(null);
            attached &= links[rank] != null;
        }
        return attached;
    }

    private List<Confirmation> confirm(boolean attached, long area) throws IOException {
        if (!attached) transports.standApart();
        while (true) {
            boolean onNetwork = !isOnePlace();
            if (onNetwork) transports.openNetwork();
            List<Confirmation> confirmations = new ArrayList<>();
            for (byte[] part : exchange(new Confirmation(area, transports.address()).pack()))
                confirmations.add(Confirmation.unpack(part));
            for (int rank = 0; rank < places.length; rank++)
                places[rank] =
                        Transports.Parts.of(confirmations.get(rank).address()).place();
            if (onNetwork || isOnePlace()) return confirmations;
        }
    }

    private void connectRemote(List<Confirmation> confirmations) {
        for (int rank = 0; rank < places.length; rank++) {
            if (places[rank] == transports.place()) continue;
            Link attached = links[rank];
            if (attached != null) attached.close();
            links[rank] = transports.connect(confirmations.get(rank).address()).orElseThrow();
        }
    }

    private boolean isOnePlace() {
        for (long place : places) {
            if (place != places[0]) return false;
        }
        return true;
    }

    private List<byte[]> exchange(byte[] own) throws IOException {
        return places.length == 1 ? List.of(own) : membership.exchange(own);
    }

    private JoinedJob build(long area) {
        Processes processes = Processes.of(self, records);
        List<Engine.Member> ends = new ArrayList<>();
        for (int rank = 0; rank < places.length; rank++) {
            if (places[rank] == transports.place()) processes.markLocal(rank);
            ends.add(new Engine.Member(Objects.requireNonNull(links[rank]), budgets[rank]));
        }
        Engine engine = new Engine(transports, self, ends, CORES);
        List<Member> members = new ArrayList<>();
        for (ProcessInfo process : processes.world()) {
            members.add(new Member(
                    process, places[members.size()], engine.worldPeers().get(members.size())));
        }
        Ends worldEnds = Communicators.bindWorld(engine, members);
        ControlPlane plane = membership
                .seat()
                .filter(_ -> isOnePlace())
                .map(seat -> ControlPlane.connect(seat, self, engine::hasLeft))
                .orElse(null);
        TreeGather tree =
                new TreeGather(new Messenger(engine, worldEnds.get(Ends.COLLECTIVES)), self.rank(), places.length);
        JoinedJob job = new JoinedJob(
                new Wiring(
                        membership,
                        plane,
                        tree,
                        processes,
                        List.copyOf(members),
                        transports,
                        engine,
                        new Areas(transports),
                        new Folder()),
                false);
        job.setWorld(job.communicators.world(worldEnds, area));
        engine.start();
        return job;
    }
}
