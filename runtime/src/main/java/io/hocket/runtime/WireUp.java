package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.Modex;
import io.hocket.ProcessInfo;
import io.hocket.ProcessName;
import io.hocket.collectives.Board;
import io.hocket.control.ControlPlane;
import io.hocket.control.Processes;
import io.hocket.control.Tag;
import io.hocket.core.Component;
import io.hocket.core.Setting;
import io.hocket.core.engine.Engine;
import io.hocket.core.reduce.Folder;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import io.hocket.core.transport.TransportProvider;
import io.hocket.runtime.launch.Membership;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// Turns a place in a job into a working rank: the ranks learn of each other on the control plane, attach each
/// other's back files, and build the world communicator.
final class WireUp {
    static final Setting<Long> UNEXPECTED_BYTES = Setting.number(
            "hocket.unexpected.bytes",
            "64m",
            0,
            1L << 40,
            "How much a rank holds of messages that come before their receives; past it, senders keep them");

    private static final Modex.Key BUDGET = new Modex.Key("hocket", "engine", "unexpected-bytes");
    private static final Modex.Key WORLD_AREA = new Modex.Key("hocket", "collectives", "world-area");

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private WireUp() {}

    static JoinedJob join(Membership membership) {
        ProcessName self = membership.name();
        TransportProvider provider = Component.candidates(TransportProvider.class, TransportProvider.CHOICE)
                .getFirst();
        Transport transport = provider.open(membership.size());
        ControlPlane plane = null;
        try {
            // Until the engine exists, no rank can have left.
            AtomicReference<@Nullable Engine> engine = new AtomicReference<>();
            IntPredicate hasLeft = rank -> {
                Engine running = engine.get();
                return running != null && running.hasLeft(rank);
            };
            plane = membership
                    .seat()
                    .map(seat -> ControlPlane.connect(seat, self, hasLeft))
                    .orElseGet(() -> ControlPlane.alone(self));
            JoinedJob job = wire(membership, provider, transport, plane);
            engine.set(job.wiring.engine());
            return job;
        } catch (RuntimeException | Error failure) {
            if (plane != null) plane.close();
            transport.close();
            throw failure;
        }
    }

    private static JoinedJob wire(
            Membership membership, TransportProvider provider, Transport transport, ControlPlane plane) {
        ProcessName self = membership.name();
        int size = membership.size();
        Processes processes = Processes.exchange(plane);
        Modex modex = plane.newModex();
        set(modex, BUDGET, UNEXPECTED_BYTES.get());
        if (self.rank() == 0)
            set(modex, WORLD_AREA, transport.allocate(Board.bytesFor(size)).location());
        modex.exchange();

        List<byte[]> addresses = plane.world().allGather(Tag.BACK_FILE_CREATED, transport.address());
        List<Engine.Member> members = new ArrayList<>();
        for (ProcessInfo peer : processes.world()) {
            int rank = peer.name().rank();
            Link link = transport
                    .connect(addresses.get(rank))
                    .orElseThrow(() ->
                            new HocketException("rank %d: the %s transport cannot reach rank %d (process %d on %s)"
                                    .formatted(self.rank(), provider.name(), rank, peer.pid(), peer.host())));
            processes.markLocal(rank);
            members.add(new Engine.Member(link, get(modex, peer.name(), BUDGET)));
        }
        plane.world().barrier(Tag.BACK_FILE_CREATED); // Acknowledges that every file is attached.

        Engine engine = new Engine(transport, self, members, CORES);
        JoinedJob job = new JoinedJob(
                new Wiring(membership, plane, processes, transport, engine, new Areas(transport), new Folder()), false);
        job.setWorld(job.communicators.world(get(modex, new ProcessName(self.job(), 0), WORLD_AREA)));
        engine.start();
        return job;
    }

    private static void set(Modex modex, Modex.Key key, long value) {
        modex.set(key, ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    }

    private static long get(Modex modex, ProcessName process, Modex.Key key) {
        return ByteBuffer.wrap(modex.get(process, key).orElseThrow()).getLong();
    }
}
