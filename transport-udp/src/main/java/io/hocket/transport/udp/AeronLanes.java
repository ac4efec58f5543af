package io.hocket.transport.udp;

import io.hocket.HocketException;
import io.hocket.control.Drivers;
import io.hocket.shaded.aeron.Aeron;
import io.hocket.shaded.aeron.CncFileDescriptor;
import io.hocket.shaded.aeron.ExclusivePublication;
import io.hocket.shaded.aeron.Subscription;
import io.hocket.shaded.aeron.driver.DataPacketDispatcher;
import io.hocket.shaded.aeron.driver.DriverConductorProxy;
import io.hocket.shaded.aeron.driver.MediaDriver;
import io.hocket.shaded.aeron.driver.ThreadingMode;
import io.hocket.shaded.aeron.driver.media.ReceiveChannelEndpoint;
import io.hocket.shaded.aeron.driver.media.SendChannelEndpoint;
import io.hocket.shaded.aeron.driver.media.UdpChannel;
import io.hocket.shaded.aeron.driver.media.UdpTransportPoller;
import io.hocket.shaded.aeron.driver.reports.LossReportUtil;
import io.hocket.shaded.aeron.exceptions.AeronException;
import io.hocket.shaded.aeron.logbuffer.FragmentHandler;
import io.hocket.shaded.aeron.logbuffer.FrameDescriptor;
import io.hocket.shaded.aeron.protocol.DataHeaderFlyweight;
import io.hocket.shaded.aeron.protocol.HeaderFlyweight;
import io.hocket.shaded.aeron.protocol.NakFlyweight;
import io.hocket.shaded.aeron.protocol.SetupFlyweight;
import io.hocket.shaded.aeron.protocol.StatusMessageFlyweight;
import io.hocket.shaded.agrona.ErrorHandler;
import io.hocket.shaded.agrona.concurrent.AgentInvoker;
import io.hocket.shaded.agrona.concurrent.UnsafeBuffer;
import io.hocket.shaded.agrona.concurrent.status.AtomicCounter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// A media driver and its client, both run by whichever thread holds the transport's lock.
///
/// The driver opens no socket. Its channel endpoints are replaced by ones that use [Datagrams], so that one system call
/// polls all peers, a thread can sleep on that socket, and a packet without its key never reaches Aeron. A channel's
/// address is therefore only a number for the lane.
///
/// Opening a lane maps files, which fails in a thread that is interrupted meanwhile. So only the network thread opens
/// lanes, takes in setup packets and calls [#tick], and it leaves no such work for another thread's [#runDriver].
final class AeronLanes implements AutoCloseable {
    private static final int STREAM = 1;

    /// Half of this can be in flight.
    private static final int TERM_BYTES = 128 * 1024;

    /// The headers of IPv6 and UDP, and the key.
    private static final int OUTER_HEADER_BYTES = 40 + 8 + Key.BYTES;

    private static final int LEAST_PACKET_BYTES = 256;

    /// In each direction; other links stay on TCP. Every lane slows the driver's round, and takes files and counters.
    private static final int MAX_LANES = 64;

    private final Datagrams datagrams;
    private final Map<InetAddress, Lane> lanes = new HashMap<>();
    private final DataHeaderFlyweight data = new DataHeaderFlyweight();
    private final SetupFlyweight setup = new SetupFlyweight();
    private final StatusMessageFlyweight status = new StatusMessageFlyweight();
    private final NakFlyweight nak = new NakFlyweight();
    private final UnsafeBuffer message = new UnsafeBuffer(0, 0);
    private final ErrorHandler errors = this::onError;
    private final MediaDriver driver;
    private final Aeron client;

    private @Nullable Throwable failure;
    private int lanesMade;
    private int sendingLanes;

    /// Takes some tenths of a second in a cold JVM, and touches nothing that the lock guards.
    AeronLanes(Datagrams datagrams, Path folder) {
        this.datagrams = datagrams;
        this.driver = MediaDriver.launch(Drivers.context(folder)
                .threadingMode(ThreadingMode.INVOKER)
                .errorHandler(errors)
                .publicationTermBufferLength(TERM_BYTES)
                .publicationLingerTimeoutNs(0)
                .timerIntervalNs(TimeUnit.MILLISECONDS.toNanos(100))
                .nakUnicastDelayNs(TimeUnit.MICROSECONDS.toNanos(50))
                .reResolutionCheckIntervalNs(0)
                .sendChannelEndpointSupplier(SendEndpoint::new)
                .receiveChannelEndpointSupplier(ReceiveEndpoint::new));
        try {
            this.client = Aeron.connect(Drivers.clientContext(folder)
                    .driverAgentInvoker(driver.sharedAgentInvoker())
                    .errorHandler(errors));
        } catch (RuntimeException e) {
            driver.close();
            throw e;
        }
        // Both have mapped these, and a process that is killed would leave them behind.
        for (String file : List.of(CncFileDescriptor.CNC_FILE, LossReportUtil.LOSS_REPORT_FILE_NAME)) {
            folder.resolve(file).toFile().delete();
        }
    }

    private void onError(Throwable error) {
        boolean warning = error instanceof AeronException aeron && aeron.category() == AeronException.Category.WARN;
        if (failure == null && !warning) failure = error;
    }

    /// Lets the driver send data, acknowledgements, heartbeats and requests for lost packets, until it has none left.
    void runDriver() {
        long sent;
        do {
            sent = datagrams.packetsSent;
            work(driver.sharedAgentInvoker());
        } while (sent != datagrams.packetsSent);
    }

    /// Runs the driver and the client until neither has work left.
    void tick() {
        int work;
        do {
            work = work(driver.sharedAgentInvoker()) + work(client.conductorAgentInvoker());
        } while (work > 0);
        if (failure != null) throw new HocketException("Aeron failed: " + failure, failure);
    }

    private int work(AgentInvoker invoker) {
        return Drivers.work(invoker, errors);
    }

    /// Returns null while there are too many.
    @Nullable
    Sending openSending(Datagrams.Route route, int mtuBytes) {
        if (sendingLanes == MAX_LANES) return null;
        sendingLanes++;
        return new Sending(
                route,
                Math.clamp((mtuBytes - OUTER_HEADER_BYTES) & -32, LEAST_PACKET_BYTES, Datagrams.MAX_PACKET_BYTES));
    }

    /// Returns null while there are too many.
    @Nullable
    Receiving openReceiving(Datagrams.Route back) {
        return lanes.size() - sendingLanes == MAX_LANES ? null : new Receiving(back);
    }

    /// Returns whether a packet is a publication's request for a subscription.
    static boolean isSetup(UnsafeBuffer packet, int bytes) {
        return bytes >= SetupFlyweight.HEADER_LENGTH
                && FrameDescriptor.frameType(packet, 0) == HeaderFlyweight.HDR_TYPE_SETUP;
    }

    @Override
    public void close() {
        try (driver) {
            client.close();
        }
    }

    abstract class Lane {
        final Datagrams.Route route;
        final InetAddress number;

        Lane(Datagrams.Route route) {
            this.route = route;
            this.number = InetAddress.ofLiteral(Long.toString(127L << 24 | (++lanesMade & 0xffffff)));
            lanes.put(number, this);
        }

        String channel() {
            return "aeron:udp?endpoint=" + number.getHostAddress() + ":"
                    + route.to().getPort();
        }
    }

    /// A publication.
    final class Sending extends Lane {
        private final long registration;
        private @Nullable ExclusivePublication publication;
        private @Nullable SendEndpoint endpoint;

        private Sending(Datagrams.Route route, int packetBytes) {
            super(route);
            registration = client.asyncAddExclusivePublication(channel() + "|mtu=" + packetBytes, STREAM);
            tick();
        }

        /// Returns 0 until the peer has answered.
        int maxMessageBytes() {
            if (publication == null) publication = client.getExclusivePublication(registration);
            return publication != null && publication.isConnected() ? publication.maxPayloadLength() : 0;
        }

        /// Sends as many of the frames as the peer's window takes, several to a packet.
        void send(FrameQueue frames) {
            ExclusivePublication connected = Objects.requireNonNull(publication);
            for (int refusals = 0; frames.size() > 0 && refusals < 2; ) {
                int bytes = 0;
                while (bytes < frames.size()) {
                    int more = bytes + FrameQueue.frameBytes(frames.lengthAt(bytes));
                    if (more > connected.maxPayloadLength()) break;
                    bytes = more;
                }
                message.wrap(frames.head(), bytes);
                if (connected.offer(message, 0, bytes) > 0) frames.drop(bytes);
                else refusals++; // The first may be the end of a term, or a limit that the driver has yet to move.
                runDriver();
            }
        }

        boolean onPacket(UnsafeBuffer packet, int bytes) {
            if (endpoint == null || !endpoint.isValidFrame(packet, bytes)) return false;
            int type = FrameDescriptor.frameType(packet, 0);
            if (type == HeaderFlyweight.HDR_TYPE_SM && bytes >= StatusMessageFlyweight.HEADER_LENGTH) {
                status.wrap(packet);
                endpoint.onStatusMessage(status, packet, bytes, route.to(), endpoint.conductor);
            } else if (type == HeaderFlyweight.HDR_TYPE_NAK && bytes >= NakFlyweight.HEADER_LENGTH) {
                nak.wrap(packet);
                endpoint.onNakMessage(nak, packet, bytes, route.to());
            } else {
                return false;
            }
            runDriver();
            return true;
        }

        void close() {
            lanes.remove(number);
            sendingLanes--;
            if (publication != null) publication.revoke();
            else client.asyncRemovePublication(registration);
        }
    }

    /// A subscription, with its one image.
    final class Receiving extends Lane {
        private static final int MESSAGES_AT_A_TIME = 4;

        private final long registration;
        private @Nullable Subscription subscription;
        private @Nullable ReceiveEndpoint endpoint;

        private Receiving(Datagrams.Route back) {
            super(back);
            registration = client.asyncAddSubscription(channel(), STREAM);
            tick();
        }

        void poll(FragmentHandler handler) {
            if (subscription == null) subscription = client.getSubscription(registration);
            if (subscription != null) subscription.poll(handler, MESSAGES_AT_A_TIME);
        }

        boolean onPacket(UnsafeBuffer packet, int bytes) {
            if (endpoint == null) return true;
            if (!endpoint.isValidFrame(packet, bytes)) return false;
            int type = FrameDescriptor.frameType(packet, 0);
            boolean isData = type == HeaderFlyweight.HDR_TYPE_DATA || type == HeaderFlyweight.HDR_TYPE_PAD;
            if (isData && bytes >= DataHeaderFlyweight.HEADER_LENGTH) {
                data.wrap(packet);
                endpoint.onDataPacket(data, packet, bytes, route.to(), 0);
            } else if (isSetup(packet, bytes)) {
                setup.wrap(packet);
                endpoint.onSetupMessage(setup, packet, bytes, route.to(), 0);
                tick();
            } else {
                return false;
            }
            return true;
        }

        void close() {
            lanes.remove(number);
            client.asyncRemoveSubscription(registration);
        }
    }

    private int sendOn(InetAddress number, ByteBuffer bytes) {
        Lane lane = lanes.get(number);
        return lane == null ? bytes.remaining() : datagrams.send(lane.route, bytes);
    }

    private final class SendEndpoint extends SendChannelEndpoint {
        private final InetAddress number;
        private @Nullable DriverConductorProxy conductor;

        SendEndpoint(UdpChannel channel, AtomicCounter state, MediaDriver.Context driverContext) {
            super(channel, state, driverContext);
            number = channel.remoteData().getAddress();
            if (lanes.get(number) instanceof Sending lane) lane.endpoint = this;
        }

        @Override
        public void openChannel(DriverConductorProxy conductorProxy) {
            conductor = conductorProxy;
        }

        @Override
        public void registerForRead(UdpTransportPoller poller) {}

        @Override
        public String bindAddressAndPort() {
            return "";
        }

        @Override
        public int send(ByteBuffer bytes) {
            return sendOn(number, bytes);
        }
    }

    private final class ReceiveEndpoint extends ReceiveChannelEndpoint {
        private final InetAddress number;

        ReceiveEndpoint(
                UdpChannel channel,
                DataPacketDispatcher packets,
                AtomicCounter state,
                MediaDriver.Context driverContext) {
            super(channel, packets, state, driverContext);
            number = channel.remoteData().getAddress();
            if (lanes.get(number) instanceof Receiving lane) lane.endpoint = this;
        }

        @Override
        public void openChannel(DriverConductorProxy conductorProxy) {}

        @Override
        public void registerForRead(UdpTransportPoller poller) {}

        @Override
        public String bindAddressAndPort() {
            return "";
        }

        @Override
        public int sendTo(ByteBuffer bytes, InetSocketAddress ignored) {
            return sendOn(number, bytes);
        }
    }
}
