package io.hocket.runtime.rendezvous;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hocket.core.Background;
import io.hocket.core.net.Network;
import io.hocket.spawnd.client.Fields;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One rank's part of a tree of TCP connections, in which the children of rank r are `r * fanOut + 1` and onwards.
///
/// Exchanges go up the tree and come down again. The connections stay open while the ranks live, so that the end of
/// one tells of a death: faults then go up to rank 0, and its order to stop comes down.
///
/// Only this class's threads use the sockets, because an interrupt of the program's would close them.
public final class Tree {
    /// The name of a thread that lives as long as the rank is connected.
    public static final String THREAD_NAME = "hocket-tree";

    private static final byte[] NOTHING = {};
    private static final int NAMED_ABSENTEES = 8;

    /// Where rank 0's invitation is found.
    public interface Directory {
        Invitation lookUp() throws IOException, InterruptedException;
    }

    /// What happens elsewhere in the tree.
    public interface Events {
        /// A rank of this one's subtree has failed, or its parent has died.
        void report(Fault fault);

        /// Rank 0 has shown the cause.
        void stop(int blamedRank);

        /// A child will say no more, and is `done` if its whole subtree left the job in good order.
        void childEnded(boolean done);
    }

    private final Identity self;
    private final int size;
    private final int fanOut;
    private final Events events;
    private final Network network;
    private final Map<Integer, Line> children = new ConcurrentHashMap<>();
    /// At rank 0: the invitation of each rank that has called, which is empty if that rank has no children.
    private final Map<Integer, byte[]> arrivals = new ConcurrentHashMap<>();

    private final BlockingQueue<byte[]> fromChildren = new LinkedBlockingQueue<>();
    private final BlockingQueue<byte[]> fromParent = new LinkedBlockingQueue<>();
    private final ExecutorService sender =
            Executors.newSingleThreadExecutor(task -> Background.unstarted(THREAD_NAME, task));
    private volatile @Nullable Door door;
    private volatile @Nullable Caller caller;
    private volatile @Nullable Line parent;
    private volatile boolean whole;

    public Tree(Identity self, int size, int fanOut, Events events) throws IOException {
        this.self = self;
        this.size = size;
        this.fanOut = fanOut;
        this.events = events;
        this.network = Network.find();
    }

    /// Makes rank 0 listen, and returns what the other ranks need to find it.
    public Invitation invite() throws IOException {
        return listen(Network.secret(Invitation.SECRET_BYTES));
    }

    /// Makes rank 0 listen where the other ranks already expect it.
    public void listenAsAgreed(Invitation agreed) throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open();
        try {
            listener.bind(new InetSocketAddress(agreed.port), size);
        } catch (BindException e) {
            throw new IOException("cannot listen on port " + agreed.port + ": " + e.getMessage(), e);
        }
        openDoor(listener, agreed.secret);
    }

    /// Connects a rank other than 0 to its parent.
    public void attach(Directory root, Duration patience) throws IOException, InterruptedException {
        String invitation =
                childrenOf(self.rank()) == 0 ? "" : listen(root.lookUp().secret).encode();
        Caller calling = new Caller(network, self, invitation);
        caller = calling;
        Line line = calling.findParent(root, patience);
        parent = line;
        Background.start(THREAD_NAME, () -> hearParent(line));
    }

    public int childrenOf(int rank) {
        return Math.clamp(size - 1 - (long) rank * fanOut, 0, fanOut);
    }

    /// Returns whether an exchange has shown that every rank is connected.
    public boolean isWhole() {
        return whole;
    }

    /// Says what keeps the tree from being whole, or returns an empty string if this rank cannot tell.
    public String obstacle() {
        Caller calling = caller;
        if (calling != null) return calling.obstacle();
        List<Integer> absent = IntStream.range(1, size)
                .filter(rank -> !arrivals.containsKey(rank))
                .boxed()
                .toList();
        if (self.rank() != 0 || absent.isEmpty()) return "";
        return "has not heard from %d of them: %s"
                .formatted(absent.size(), absent.subList(0, Math.min(absent.size(), NAMED_ABSENTEES)));
    }

    /// Returns every rank's bytes, in rank order. If a rank dies, this waits for the end that the [Events] bring.
    public List<byte[]> exchange(byte[] mine) throws InterruptedException {
        ByteArrayOutputStream subtree = new ByteArrayOutputStream();
        subtree.writeBytes(
                new Fields.Writer().putInt(self.rank()).putBytes(mine).toBytes());
        for (int left = childrenOf(self.rank()); left > 0; left--) subtree.writeBytes(fromChildren.take());
        if (self.rank() != 0) sendUp(Line.Kind.PARTS, subtree.toByteArray());
        byte[] all = self.rank() == 0 ? subtree.toByteArray() : fromParent.take();
        whole = true;
        Door open = door;
        if (open != null) open.close();
        arrivals.clear();
        sendDown(Line.Kind.ALL_PARTS, all);

        byte[][] parts = new byte[size][];
        Fields.Reader in = new Fields.Reader(all);
        for (int left = size; left > 0; left--) parts[in.getInt()] = in.getBytes();
        return List.of(parts);
    }

    /// Passes a fault towards rank 0, and returns whether there is a parent to take it.
    public boolean report(Fault fault) {
        return sendUp(Line.Kind.FAULT, fault.toBytes());
    }

    public void stopChildren(int blamedRank) {
        sendDown(Line.Kind.STOP, new Fields.Writer().putInt(blamedRank).toBytes());
    }

    /// Tells the parent that this subtree's connection may now end, and returns once that has been sent.
    public void sayDone() {
        sendUp(Line.Kind.DONE, NOTHING);
        CompletableFuture.runAsync(() -> {}, sender).join();
    }

    private Invitation listen(byte[] secret) throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open();
        int port = network.bind(listener);
        openDoor(listener, secret);
        return new Invitation(secret, port, network.addresses());
    }

    private void openDoor(ServerSocketChannel listener, byte[] secret) {
        Door opened = new Door(listener);
        door = opened;
        opened.open(secret, self, this::receive);
    }

    private boolean receive(Line line) throws IOException {
        int rank = line.peer.rank();
        int itsParent = (rank - 1) / fanOut;
        byte[] invitation = line.receive().body();
        if (rank < 1 || rank >= size || (self.rank() != 0 && itsParent != self.rank())) {
            return refuse(line, "the ranks disagree on the job's size or on the fan-out");
        }
        if (self.rank() == 0) arrivals.putIfAbsent(rank, invitation);
        if (itsParent != self.rank()) {
            line.send(Line.Kind.DIRECTIONS, arrivals.getOrDefault(itsParent, NOTHING));
            return false;
        }
        if (children.putIfAbsent(rank, line) != null) return refuse(line, "another process has joined as that rank");
        send(line, Line.Kind.ADOPTED, NOTHING);
        Background.start(THREAD_NAME, () -> hearChild(line));
        return true;
    }

    private static boolean refuse(Line line, String reason) throws IOException {
        line.send(Line.Kind.REFUSED, reason.getBytes(US_ASCII));
        return false;
    }

    private void hearChild(Line child) {
        try {
            for (Line.Frame frame = child.receive(); frame.kind() != Line.Kind.DONE; frame = child.receive()) {
                if (frame.kind() == Line.Kind.PARTS) fromChildren.add(frame.body());
                else events.report(Fault.read(frame.fields()));
            }
            events.childEnded(true);
        } catch (IOException | IllegalArgumentException lost) {
            events.report(Fault.died(child));
            events.childEnded(false);
        }
    }

    private void hearParent(Line line) {
        try {
            while (true) {
                Line.Frame frame = line.receive();
                if (frame.kind() == Line.Kind.ALL_PARTS) fromParent.add(frame.body());
                else events.stop(frame.fields().getInt());
            }
        } catch (IOException | IllegalArgumentException lost) {
            parent = null;
            events.report(Fault.died(line));
        }
    }

    private boolean sendUp(Line.Kind kind, byte[] body) {
        Line line = parent;
        if (line != null) sender.execute(() -> send(line, kind, body));
        return line != null;
    }

    private void sendDown(Line.Kind kind, byte[] body) {
        sender.execute(() -> children.values().forEach(child -> send(child, kind, body)));
    }

    private static void send(Line line, Line.Kind kind, byte[] body) {
        try {
            line.send(kind, body);
        } catch (IOException lost) {
            // The line's reader reports it, after whatever the peer said last.
        }
    }
}
