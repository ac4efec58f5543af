package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.Request;
import io.hocket.core.engine.EngineLock.Lease;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// One rank's messaging in one job: its peers, its contexts, and the sweep that makes progress on all of them.
/// One lock guards it all. The transport belongs to the caller, and outlives the engine.
public final class Engine implements AutoCloseable {
    /// Work above messages that needs progress, such as a communicator's collectives.
    public interface Task {
        /// Makes progress, and returns whether anything moved.
        boolean advance();
    }

    /// A rank of the job.
    ///
    /// @param budgetBytes how much it will hold of unexpected messages from all ranks together
    public record Member(Link link, long budgetBytes) {}

    private static final int SPINS_UNDER_LOCK = 64;

    public final EngineLock lock = new EngineLock();
    public final Waiting waiting;
    final Contexts contexts;
    final Statuses statuses = new Statuses();
    private final Transport transport;
    private final ProgressThread progressThread;
    private final int worldRank;
    private final int spinsUnderLock;
    private final Peer[] peers;
    private final IdentityHashMap<Link, Peer> peersByLink = new IdentityHashMap<>();
    private final List<Task> tasks = new ArrayList<>();
    private Peer[] activePeers = {};
    private boolean closed;
    private @Nullable Throwable breakdown;
    /// The number of started operations that have not finished. The progress thread reads it without the lock.
    int unattended;
    /// Set by the progress thread on each tick, and cleared by the application's next call, as a sign of life.
    private boolean attentionWanted;

    /// @param crowded whether the ranks on this host outnumber its cores
    public Engine(Transport transport, long epoch, int worldRank, List<Member> members, boolean crowded) {
        this.transport = transport;
        this.worldRank = worldRank;
        this.spinsUnderLock = crowded ? 0 : SPINS_UNDER_LOCK;
        this.contexts = new Contexts(this, epoch);
        this.waiting = new Waiting(this, lock, crowded);
        this.progressThread = new ProgressThread(this, transport.doorbell(), crowded);
        this.peers = new Peer[members.size()];
        long granted = members.get(worldRank).budgetBytes() / peers.length;
        for (int rank = 0; rank < peers.length; rank++) {
            Member member = members.get(rank);
            peers[rank] = new Peer(this, rank, member.link(), member.budgetBytes() / peers.length, granted);
            peersByLink.put(member.link(), peers[rank]);
        }
    }

    /// Starts the background threads.
    public void start() {
        progressThread.start();
        Thread.ofPlatform().name("hocket-lock-setup").daemon().start(lock::enableLeases);
    }

    public int worldRank() {
        return worldRank;
    }

    /// Returns how often a call may poll for a quick answer before it gives up the lock.
    public int spinsUnderLock() {
        return spinsUnderLock;
    }

    /// Opens a context, which keeps any messages that come for it until it is bound.
    public Context openContext() {
        Lease lease = lock.lock();
        try {
            checkRunning();
            return contexts.open();
        } finally {
            lock.unlock(lease);
        }
    }

    /// Gives a context its members: their ranks in the world, and their channels.
    public void bind(Context context, int[] worldRanks, long[] channels) {
        Lease lease = lock.lock();
        try {
            context.peers =
                    Arrays.stream(worldRanks).mapToObj(rank -> peers[rank]).toArray(Peer[]::new);
            context.peerChannels = channels;
            context.rank = Arrays.asList(context.peers).indexOf(peers[worldRank]);
        } finally {
            lock.unlock(lease);
        }
    }

    public void close(Context context) {
        Lease lease = lock.lock();
        try {
            if (!closed) contexts.close(context);
        } finally {
            lock.unlock(lease);
        }
    }

    // The methods from here to `leave` need the lock.

    public void addTask(Task task) {
        tasks.add(task);
    }

    public void removeTask(Task task) {
        tasks.remove(task);
    }

    /// Hands an operation that has begun to the user, to go on without its caller.
    public Request detach(Operation operation) {
        operation.detach();
        operation.onUnwatched();
        return operation;
    }

    /// Returns whether a call that would not otherwise look at other peers should [#attend].
    public boolean wantsSweep() {
        return attentionWanted || unattended != 0;
    }

    boolean wantsAttention() {
        return attentionWanted;
    }

    /// Sweeps on an application thread, and returns whether anything moved.
    public boolean attend() {
        if (attentionWanted) {
            attentionWanted = false;
            noticeDepartures();
        }
        return sweep();
    }

    /// Polls one operation's peer, and returns whether anything moved.
    public boolean poll(Operation operation) {
        return operation.poll();
    }

    private boolean sweep() {
        try {
            for (Link link; (link = transport.accept()) != null; ) {
                Peer peer = peersByLink.get(link);
                if (peer != null) peer.activate();
            }
            boolean moved = false;
            for (Peer peer : activePeers) moved |= peer.poll();
            for (int i = tasks.size() - 1; i >= 0; i--) moved |= tasks.get(i).advance();
            return moved;
        } catch (RuntimeException | Error e) {
            recordBreakdown(e);
            throw e;
        }
    }

    void activate(Peer peer) {
        peer.active = true;
        activePeers = Arrays.copyOf(activePeers, activePeers.length + 1);
        activePeers[activePeers.length - 1] = peer;
    }

    private void noticeDepartures() {
        for (Peer peer : peers) {
            if (peer.gone || peer.worldRank == worldRank || !peer.link.isLeaving()) continue;
            sweep(); // Finds the link, if the peer's first message came just before it left.
            while (peer.link.poll()) peer.inbox.drain();
            peer.gone = true;
            waiting.wakeAll();
        }
    }

    void wakeProgressThread() {
        progressThread.wake();
    }

    boolean isClosed() {
        return closed;
    }

    /// Returns whether the engine can still work on `operation`, and fails the operation if not.
    boolean isRunning(Operation operation) {
        if (!closed && breakdown == null) return true;
        operation.fail(stopped());
        return false;
    }

    public void checkRunning() {
        if (closed || breakdown != null) throw stopped();
    }

    private HocketException stopped() {
        return breakdown != null
                ? new HocketException("rank " + worldRank + ": messaging has stopped: " + breakdown, breakdown)
                : new HocketException("rank " + worldRank + ": this process has left the job");
    }

    private void recordBreakdown(Throwable cause) {
        if (breakdown == null) breakdown = cause;
        waiting.wakeAll();
    }

    boolean mayHaveOtherCallers() {
        return lock.hasManyCallers()
                || Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(thread -> !thread.isDaemon() && thread != Thread.currentThread());
    }

    /// Waits until the peers know of every message that was started here, and tells them that no more will come.
    /// The engine goes on serving them until it is closed.
    public void leave() {
        while (!announceLeavingIfFlushed()) LockSupport.parkNanos(100_000);
    }

    private boolean announceLeavingIfFlushed() {
        Lease lease = lock.lock();
        try {
            checkRunning();
            while (attend()) Thread.onSpinWait();
            for (Peer peer : activePeers) {
                if (peer.outbox.hasUnopened()) return false;
            }
            transport.announceLeaving();
            for (Peer peer : peers) peer.link.wake();
            return true;
        } finally {
            lock.unlock(lease);
        }
    }

    // The progress thread's view.

    void askForAttention() {
        attentionWanted = true;
        VarHandle.fullFence();
    }

    boolean isNeglected() {
        VarHandle.acquireFence();
        return attentionWanted;
    }

    boolean seemsBusy() {
        VarHandle.acquireFence();
        return unattended != 0
                || transport.hasInput()
                || Arrays.stream(activePeers).anyMatch(Engine::isBacklogged);
    }

    private static boolean isBacklogged(@Nullable Peer peer) {
        return peer != null && peer.backlogged; // The array is read without the lock, and may be half made.
    }

    boolean sweepInBackground() {
        Lease lease = lock.lockInBackground();
        try {
            checkRunning();
            noticeDepartures();
            return sweep();
        } finally {
            lock.unlock(lease);
        }
    }

    void breakDown(Throwable cause) {
        Lease lease = lock.lockInBackground();
        recordBreakdown(cause);
        lock.unlock(lease);
    }

    /// Stops all work. Operations that have not finished fail, and none touches the transport again.
    @Override
    public void close() {
        progressThread.stop();
        Lease lease = lock.lock();
        try {
            if (closed) return;
            closed = true;
            waiting.wakeAll();
            contexts.closeAll();
            for (Peer peer : peers) peer.inbox.close();
        } finally {
            lock.unlock(lease);
        }
    }
}
