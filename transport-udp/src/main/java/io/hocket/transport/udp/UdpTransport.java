package io.hocket.transport.udp;

import io.hocket.HocketException;
import io.hocket.core.Background;
import io.hocket.core.memory.SharedBlock;
import io.hocket.core.net.DriverFolders;
import io.hocket.core.net.Network;
import io.hocket.core.transport.Doorbell;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import io.hocket.core.transport.TransportProvider.Wishes;
import io.hocket.shaded.agrona.CloseHelper;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.Channel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// A process's endpoint on the network: one TCP port, one UDP port, and the links that use them.
final class UdpTransport implements Transport {
    /// This often, a poll also looks at the TCP sockets and runs the driver.
    private static final long RECEIVES_PER_ROUND = 24;

    private static final long CLOSING_PAUSE_NANOS = 200_000;

    final ReentrantLock lock = new ReentrantLock();
    final Network network;
    final Address own;
    final Datagrams datagrams;

    /// How often a link was polled and had no frame, and how often the UDP socket was read.
    long waits;

    long receives;

    private final Wishes wishes;
    private final Doorbell bell;
    private final Selector selector;
    private final Reception reception;
    private final NetworkThread thread;
    private final Map<NetLink.Name, NetLink> links = new HashMap<>();
    private final Map<NetLink.Name, Inbound> early = new HashMap<>();
    private final SequencedSet<NetLink> talking = new LinkedHashSet<>();
    private final Queue<NetLink> toAccept = new ConcurrentLinkedQueue<>();
    private final List<Outbound> deferred = new ArrayList<>();

    private @Nullable CompletableFuture<AeronLanes> starting;
    private @Nullable AeronLanes aeron;
    private NetLink[] ticked = {};
    private volatile @Nullable Throwable breakdown;
    private volatile boolean hasDeferred;
    private volatile long strays;
    private long lastRound;
    private boolean leaving;
    private boolean closed;

    private UdpTransport(Wishes wishes, Selector selector, ServerSocketChannel server, DatagramChannel packets)
            throws IOException {
        this.wishes = wishes;
        this.bell = wishes.bell().orElseGet(Doorbell::unshared);
        this.selector = selector;
        this.network = Network.find();
        this.own = new Address(
                Key.random().high(),
                Key.random(),
                Key.random(),
                network.bind(server),
                network.bind(packets),
                network.addresses());
        this.datagrams = new Datagrams(this, packets);
        this.reception = new Reception(this, server);
        this.thread = new NetworkThread(this, selector, bell);
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT, reception);
        packets.configureBlocking(false).register(selector, SelectionKey.OP_READ, datagrams);
    }

    static UdpTransport open(Wishes wishes) throws IOException {
        Selector selector = Selector.open();
        ServerSocketChannel server = null;
        DatagramChannel packets = null;
        try {
            server = ServerSocketChannel.open();
            packets = DatagramChannel.open();
            UdpTransport transport = new UdpTransport(wishes, selector, server, packets);
            transport.thread.start();
            return transport;
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietCloseAll(selector, server, packets);
            throw e;
        }
    }

    @Override
    public byte[] address() {
        return own.toBytes();
    }

    @Override
    public Optional<Link> connect(byte[] address, long lane) {
        long peerId = Address.read(address).id();
        lock.lock();
        try {
            NetLink link = links.computeIfAbsent(
                    new NetLink.Name(peerId, lane), _ -> new NetLink(this, peerId, address, lane));
            Inbound waiting = early.remove(link.name());
            if (waiting != null) link.attach(waiting);
            return Optional.of(link);
        } finally {
            lock.unlock();
        }
    }

    /// Every sweep of the engine calls this, also one that waits only for ranks on this host.
    @Override
    public @Nullable Link accept() {
        if (breakdown != null) throw new HocketException("the network has failed: " + breakdown, breakdown);
        if (hasDeferred) {
            lock.lock();
            try {
                sendDeferred();
            } finally {
                lock.unlock();
            }
        }
        return toAccept.poll();
    }

    @Override
    public boolean hasInput() {
        lock.lock();
        try {
            for (NetLink link : ticked) {
                if (link.hasFrame()) return true;
            }
            return !toAccept.isEmpty() || breakdown != null;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public Doorbell doorbell() {
        return bell;
    }

    @Override
    public SharedBlock allocate(long bytes) {
        throw new HocketException("memory cannot be shared over the network");
    }

    @Override
    public long droppedStrays() {
        return strays;
    }

    @Override
    public void announceLeaving() {
        lock.lock();
        try {
            if (leaving) return;
            leaving = true;
            for (NetLink link : ticked) link.announceLeaving();
        } finally {
            lock.unlock();
        }
    }

    /// Once this process has gone, nobody could send a lost packet again. So one that leaves in good order first waits
    /// until its peers have all that it sent.
    @Override
    public void close() {
        NetLink[] parting;
        lock.lock();
        try {
            if (closed) return;
            closed = true;
            parting = ticked;
            for (NetLink link : parting) link.announceClosing();
        } finally {
            lock.unlock();
        }
        boolean interrupted = Thread.interrupted();
        for (NetLink link : parting) {
            while (leaving && breakdown == null && !link.isDrained()) {
                LockSupport.parkNanos(CLOSING_PAUSE_NANOS);
                interrupted |= Thread.interrupted();
            }
        }
        thread.stop();
        free();
        if (interrupted) Thread.currentThread().interrupt();
    }

    private void free() {
        lock.lock();
        try {
            reception.close();
            for (NetLink link : ticked) link.free();
            for (Inbound inbound : early.values()) inbound.free();
            if (starting != null)
                CloseHelper.quietClose(starting.exceptionally(_ -> null).join());
            datagrams.close();
            CloseHelper.quietClose(selector);
        } finally {
            lock.unlock();
        }
    }

    // The rest is for this package, and needs the lock.

    /// Reads a packet, and now and then serves everything else.
    void pollSockets() {
        boolean arrived = aeron != null && datagrams.receive();
        // A packet that has just come goes first, unless there is always one.
        if (++receives - lastRound < (arrived ? 2 : 1) * RECEIVES_PER_ROUND && aeron != null) return;
        lastRound = receives;
        thread.serveReady();
        if (aeron != null) aeron.runDriver();
    }

    void onWait() {
        waits++;
        if (hasDeferred) sendDeferred();
        thread.onWait();
    }

    /// Sends a burst's last frames when the caller waits, or else at the network thread's next tick.
    void defer(Outbound outbound) {
        if (deferred.contains(outbound)) return;
        deferred.add(outbound);
        hasDeferred = true;
        thread.onBurst();
    }

    boolean hasDeferred() {
        return hasDeferred;
    }

    private void sendDeferred() {
        hasDeferred = false;
        while (!deferred.isEmpty()) deferred.removeLast().flush();
    }

    /// Has the network thread tick within a millisecond or so.
    void askForTick() {
        thread.onInterestChanged();
    }

    /// Only the network thread calls this.
    void tick() {
        sendDeferred();
        if (aeron != null) aeron.tick();
        long nowNanos = System.nanoTime();
        reception.tick(nowNanos);
        for (NetLink link : ticked) link.tick(nowNanos);
    }

    /// Returns null until the driver, which the first call starts, is running.
    @Nullable
    AeronLanes aeron() {
        if (aeron != null || closed) return aeron;
        if (starting == null) {
            starting = CompletableFuture.supplyAsync(
                    () -> new AeronLanes(datagrams, DriverFolders.create(wishes.folder())),
                    task -> Background.start("hocket-network-start", task));
        }
        if (starting.isCompletedExceptionally()) breakDown(starting.exceptionNow());
        else if (starting.isDone()) aeron = starting.join();
        return aeron;
    }

    void admit(Inbound inbound) {
        NetLink.Name name = new NetLink.Name(inbound.greeting.caller(), -inbound.greeting.lane());
        NetLink link = links.get(name);
        boolean taken = link != null ? link.attach(inbound) : early.putIfAbsent(name, inbound) == null;
        if (!taken) inbound.free();
        else if (closed) inbound.discard();
    }

    void dropEarly(Inbound inbound) {
        early.values().remove(inbound);
        inbound.free();
    }

    void onTalking(NetLink link) {
        if (talking.add(link)) ticked = talking.toArray(new NetLink[0]);
    }

    void offer(NetLink link) {
        toAccept.add(link);
    }

    void remove(NetLink link) {
        links.remove(link.name());
        toAccept.remove(link);
        if (talking.remove(link)) ticked = talking.toArray(new NetLink[0]);
    }

    SelectionKey watch(SocketChannel channel, int interest, Watched watcher) throws IOException {
        SelectionKey key = channel.register(selector, interest, watcher);
        thread.onInterestChanged();
        return key;
    }

    void setInterest(@Nullable SelectionKey key, int interest) {
        if (key == null || !key.isValid() || key.interestOps() == interest) return;
        key.interestOps(interest);
        thread.onInterestChanged();
    }

    /// The descriptor itself is closed by the selector's next turn.
    void closeSocket(Channel channel) {
        CloseHelper.quietClose(channel);
        thread.onInterestChanged();
    }

    int mtuBytes(SocketChannel channel) throws IOException {
        return network.mtuBytes(((InetSocketAddress) channel.getLocalAddress()).getAddress());
    }

    boolean isNetworkThread() {
        return thread.isCurrent();
    }

    boolean isLeaving() {
        return leaving;
    }

    void ring() {
        bell.ring();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
    void countStray() {
        strays++;
    }

    /// Any thread may call.
    void breakDown(Throwable cause) {
        if (breakdown == null) breakdown = cause;
        bell.ring();
    }
}
