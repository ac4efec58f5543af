package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.core.Component;
import io.hocket.core.memory.SharedBlock;
import io.hocket.core.os.Place;
import io.hocket.core.transport.Doorbell;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import io.hocket.core.transport.TransportProvider;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.Fields;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// A rank's endpoint on its host and, once a peer is elsewhere, its endpoint on the network, as one [Transport].
///
/// An address holds the rank's *place*, and the addresses of the two. Ranks of one place share memory.
final class Transports implements Transport {
    private final Transport local;
    private final int ranks;
    private final List<TransportProvider> allowed =
            Component.candidates(TransportProvider.class, TransportProvider.CHOICE);

    private volatile @Nullable Transport network;
    private long place = Place.here();

    Transports(int ranks) {
        this.ranks = ranks;
        List<TransportProvider> installed = Component.installed(TransportProvider.class);
        if (provider(installed, false).isEmpty() || provider(installed, true).isEmpty()) {
            throw new HocketException("one of Hocket's transports is missing. A jar that holds Hocket must merge the"
                    + " files in META-INF/services, as the Shade plugin's ServicesResourceTransformer does");
        }
        // Even a rank that may use only the network has its bell and its shared spans here.
        this.local = provider(installed, false).orElseThrow().open(wishes(Optional.empty()));
        if (provider(allowed, false).isEmpty()) standApart();
    }

    private static Optional<TransportProvider> provider(List<TransportProvider> providers, boolean crossesHosts) {
        for (TransportProvider provider : providers) {
            if (provider.crossesHosts() == crossesHosts) return Optional.of(provider);
        }
        return Optional.empty();
    }

    private TransportProvider.Wishes wishes(Optional<Doorbell> bell) {
        return new TransportProvider.Wishes(ranks, bell, Daemons::userFolder);
    }

    long place() {
        return place;
    }

    /// Makes this rank a place of its own.
    void standApart() {
        place = ThreadLocalRandom.current().nextLong()
                ^ Place.here()
                ^ ProcessHandle.current().pid();
    }

    /// Returns whether the settings leave this rank no way to a peer but the network.
    boolean isApart() {
        return place != Place.here();
    }

    /// Returns whether the settings allow the network at all.
    boolean mayUseNetwork() {
        return provider(allowed, true).isPresent();
    }

    /// Opens the endpoint on the network, unless it is open. The [#address] then has it too.
    synchronized void openNetwork() {
        if (network != null) return;
        network = provider(allowed, true)
                .orElseThrow(() ->
                        new HocketException("a peer shares no memory with this rank on %s, and the setting %s is \"%s\""
                                .formatted(
                                        Place.HOST_NAME,
                                        TransportProvider.CHOICE.name(),
                                        TransportProvider.CHOICE.get())))
                .open(wishes(Optional.of(local.doorbell())));
    }

    @Override
    public byte[] address() {
        Transport open = network;
        return new Fields.Writer()
                .putLong(place)
                .putBytes(local.address())
                .putBytes(open == null ? new byte[0] : open.address())
                .toBytes();
    }

    /// The parts of an address.
    @SuppressWarnings("ArrayRecordComponent")
    record Parts(long place, byte[] local, byte[] network) {
        static Parts of(byte[] address) {
            Fields.Reader in = new Fields.Reader(address);
            return new Parts(in.getLong(), in.getBytes(), in.getBytes());
        }
    }

    @Override
    public Optional<Link> connect(byte[] address, long lane) {
        Parts peer = Parts.of(address);
        if (peer.place == place) return local.connect(peer.local, lane);
        return Objects.requireNonNull(network).connect(peer.network, lane);
    }

    @Override
    public @Nullable Link accept() {
        Link link = local.accept();
        Transport open = network;
        return link != null || open == null ? link : open.accept();
    }

    @Override
    public boolean hasInput() {
        Transport open = network;
        return local.hasInput() || (open != null && open.hasInput());
    }

    @Override
    public Doorbell doorbell() {
        return local.doorbell();
    }

    @Override
    public SharedBlock allocate(long bytes) {
        return local.allocate(bytes);
    }

    @Override
    public long statusPage() {
        return local.statusPage();
    }

    @Override
    public long droppedStrays() {
        Transport open = network;
        return open == null ? 0 : open.droppedStrays();
    }

    @Override
    public void announceLeaving() {
        local.announceLeaving();
        Transport open = network;
        if (open != null) open.announceLeaving();
    }

    /// The network goes first, because it rings the local endpoint's bell.
    @Override
    public void close() {
        try (local) {
            Transport open = network;
            if (open != null) open.close();
        }
    }
}
