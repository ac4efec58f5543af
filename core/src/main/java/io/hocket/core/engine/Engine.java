package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.ProcessName;
import io.hocket.Request;
import io.hocket.core.Background;
import io.hocket.core.engine.EngineLock.Lease;
import io.hocket.core.transport.DeadLink;
import io.hocket.core.transport.Link;
import io.hocket.core.transport.Transport;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One rank's messaging in one job: its peers, its contexts, and the sweep that makes progress on all of them.
/// One lock guards it all. The transport belongs to the caller, and outlives the engine.
public final class Engine implements AutoCloseable {
    /// Work above messages that needs progress, such as a communicator's collectives.
    public interface Task {
        /// Makes progress, and returns whether anything moved.
        boolean advance();

        /// Fails the work if it waits for a rank that has left.
        void checkPeers();
    }

    /// A rank of the job.
    ///
    /// @param budgetBytes how much it will hold of unexpected messages from all ranks together
    public record Member(Link link, long budgetBytes) {}

    private static final int SPINS_UNDER_LOCK = 64;

    static {
        Background.start("hocket-lock-setup", EngineLock::enableLeases);
    }

    public final EngineLock lock = new EngineLock();
    public final Waiting waiting;
    final Contexts contexts;
    final Peers peers;
    final Statuses statuses = new Statuses();
    final Deadlocks deadlocks = new Deadlocks(this);
    final Unreceived unreceived = new Unreceived(this);
    final ProcessName name;
    volatile String program = "";
    volatile boolean spawned;
    volatile @Nullable Recorder recorder;
    private final Transport transport;
    private final ProgressThread progressThread;
    private final int worldRank;

    private final List<Peer> worldPeers;
    private final Spinning spinning;
    private final List<Task> tasks = new ArrayList<>();
    private final long maxHeldSends = EngineSettings.HELD_SENDS.get();
    /// The announced messages that wait here for a receive.
    private long heldSends;

    private boolean closed;
    private @Nullable Throwable breakdown;
    /// The number of started operations that have not finished. The progress thread reads it without the lock.
    int unattended;
    /// Set by the progress thread on each tick, and cleared by the application's next call, as a sign of life.
    private boolean attentionWanted;

    /// @param cores how many cores the ranks on this host share
    public Engine(Transport transport, ProcessName self, List<Member> members, int cores) {
        this.transport = transport;
        this.name = self;
        this.worldRank = self.rank();
        int worldSize = members.size();
        this.spinning = new Spinning(cores);
        this.contexts = new Contexts(this, self.job());
        this.peers = new Peers(this, transport);
        this.waiting = new Waiting(this, lock, spinning);

        long granted = members.get(worldRank).budgetBytes() / worldSize;
        for (int rank = 0; rank < worldSize; rank++) {
            Member member = members.get(rank);
            ProcessName other = new ProcessName(self.job(), rank);
            peers.add(new Peer(this, other, false, member.link(), member.budgetBytes() / worldSize, granted));
        }
        spinning.setProcesses(peers.countLocal(), peers.all().size());
        Lookout lookout = new Lookout(this, transport.statusPage(), peers.countLocal());
        this.progressThread = new ProgressThread(this, transport.doorbell(), lookout, peers.countLocal() > cores);
        worldPeers = List.copyOf(peers.all());
    }

    /// Starts the progress thread.
    public void start() {
        progressThread.start();
    }

    /// Says what the rank runs, for those who look at it, and starts to record if that is wanted.
    public void introduce(String programName, boolean hasParents) {
        spawned = hasParents;
        startRecorder(EngineSettings.RECORD.get());
        program = programName;
    }

    /// JFR sets this property when its first recording starts.
    private synchronized void startRecorder(String folder) {
        if (recorder != null || (folder.isEmpty() && System.getProperty("jdk.jfr.repository") == null)) return;
        recorder = new Recorder(this, folder);
    }

    /// Joins a recording that has been started from outside since.
    void noticeRecording() {
        if (!program.isEmpty()) startRecorder("");
    }

    public int worldRank() {
        return worldRank;
    }

    public List<Peer> worldPeers() {
        return worldPeers;
    }

    /// Returns how often a call may poll for a quick answer before it gives up the lock.
    public int spinsUnderLock() {
        return spinning.worthwhile ? SPINS_UNDER_LOCK : 0;
    }

    /// Adds a process of any job, which must then be bound into a dynamic context. One that cannot be reached is lost
    /// from the start.
    ///
    /// @param credit how much the process will hold of this one's unexpected messages
    /// @param granted the same the other way round
    public Peer connect(ProcessName name, byte[] address, long lane, long credit, long granted) {
        Lease lease = lock.lock();
        try {
            checkRunning();
            Link link = transport.connect(address, lane).orElseGet(DeadLink::new);
            Peer peer = new Peer(this, name, true, link, credit, granted);
            peers.add(peer);
            spinning.setProcesses(peers.countLocal(), peers.all().size());
            if (link.isClosed()) peers.noticeDepartures();
            return peer;
        } finally {
            lock.unlock(lease);
        }
    }

    void remove(Peer peer) {
        Recorder recording = recorder;
        if (recording != null) recording.writeSent(peer);
        peers.remove(peer);
        spinning.setProcesses(peers.countLocal(), peers.all().size());
    }

    /// Opens a context, which keeps any messages that come for it until it is bound.
    public Context openContext() {
        return openContext(false);
    }

    /// Like [#openContext()].
    ///
    /// @param internal whether it is for Hocket's own messages, and none of the program's
    public Context openContext(boolean internal) {
        Lease lease = lock.lock();
        try {
            checkRunning();
            return contexts.open(internal);
        } finally {
            lock.unlock(lease);
        }
    }

    /// Gives a context the peers that it talks to, and their channels.
    ///
    /// @param rank what those peers know this process as
    /// @param dynamic whether it will end by [#disconnect], as any with a foreign peer must
    public void bind(Context context, List<Peer> members, long[] channels, int rank, boolean dynamic) {
        Lease lease = lock.lock();
        try {
            context.peers = members.toArray(new Peer[0]);
            context.peerChannels = channels;
            context.rank = rank;
            context.dynamic = dynamic;
            for (Peer peer : members) peer.contexts++;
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

    /// Waits until all members of these dynamic contexts, which must be closed or closing, have called this or have
    /// died. It cannot be interrupted.
    public void disconnect(List<Context> dynamicContexts) {
        Disconnection disconnection = new Disconnection(this, dynamicContexts);
        Lease lease = lock.lock();
        try {
            if (closed) return;
            addTask(disconnection);
            disconnection.advance();
        } finally {
            lock.unlock(lease);
        }
        waiting.awaitBlocking(disconnection);
        disconnection.rethrowFailure();
    }

    /// Tells the other members of these contexts to wait for this rank no longer, except for a last word.
    public void giveUp(List<Context> givenUp) {
        Lease lease = lock.lock();
        try {
            for (Context context : givenUp) context.checkOpen();
            for (Context context : givenUp) context.giveUp();
        } finally {
            lock.unlock(lease);
        }
    }

    /// Says that a thread of Hocket's may interrupt any wait, so that no deadlock is certain.
    public void expectInterrupts() {
        deadlocks.mayBeInterrupted = true;
    }

    /// Looks out for the death of the world's ranks too, for a job that its launcher lets outlive one.
    public void watchWorldForDeaths() {
        peers.watchWorld();
        progressThread.wake();
    }

    /// Returns whether a rank of the world has left the job.
    public boolean hasLeft(int rank) {
        Lease lease = lock.lock();
        try {
            Peer peer = worldPeers.get(rank);
            return !closed && (peer.gone || peer.link.isLeaving() || peer.link.isClosed());
        } finally {
            lock.unlock(lease);
        }
    }

    // The methods from here to `departure` need the lock.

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
            peers.noticeDepartures();
        }
        return sweep();
    }

    /// Polls one operation's peer, and returns whether anything moved.
    public boolean poll(Operation operation) {
        return operation.poll();
    }

    /// Fails the tasks that wait for a rank that has left, and returns whether any remain.
    boolean hasTasksThatCanFinish() {
        for (int i = tasks.size() - 1; i >= 0; i--) tasks.get(i).checkPeers();
        return !tasks.isEmpty();
    }

    boolean sweep() {
        try {
            boolean moved = peers.poll();
            for (int i = tasks.size() - 1; i >= 0; i--) moved |= tasks.get(i).advance();
            return moved;
        } catch (RuntimeException | Error e) {
            recordBreakdown(e);
            throw e;
        }
    }

    /// Each held send takes some heap here. Past the limit the engine stops: reading no further could deadlock a
    /// correct program, and refusing one message would give its receive the next.
    void onSendHeld(Peer from) {
        if (++heldSends <= maxHeldSends) return;
        recordBreakdown(new Stop(("rank %d: more than %d started sends wait for this rank to receive them, the last"
                        + " from rank %d. Await sends before starting more, or raise %s")
                .formatted(worldRank, maxHeldSends, from.name.rank(), EngineSettings.HELD_SENDS.name())));
    }

    void onHeldSendTaken() {
        heldSends--;
    }

    void wakeProgressThread() {
        progressThread.wake();
    }

    /// Returns whether the engine can still work on `operation`, and fails the operation if not.
    boolean isRunning(Operation operation) {
        if (!closed && breakdown == null) return true;
        operation.fail(stopped());
        return false;
    }

    void checkRunning() {
        if (closed || breakdown != null) throw stopped();
    }

    private HocketException stopped() {
        if (breakdown instanceof Stop) return new HocketException(String.valueOf(breakdown.getMessage()));
        return breakdown != null
                ? new HocketException("rank " + worldRank + ": messaging has stopped: " + breakdown, breakdown)
                : new HocketException("rank " + worldRank + ": this process has left the job");
    }

    void recordBreakdown(Throwable cause) {
        if (breakdown == null) breakdown = cause;
        waiting.wakeAll();
    }

    boolean mayHaveOtherCallers() {
        return lock.hasManyCallers() || Background.applicationMayHaveOtherThreads();
    }

    /// Returns the steps by which this rank leaves its job.
    public Departure departure() {
        return new Departure(this, transport);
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
        return unattended != 0 || transport.hasInput() || peers.seemBacklogged();
    }

    boolean sweepInBackground() {
        Lease lease = lock.lockInBackground();
        try {
            checkRunning();
            peers.noticeDepartures();
            boolean moved = sweep();
            if (moved) deadlocks.onMovement();
            return deadlocks.advance() || moved;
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
            for (Peer peer : peers.all()) peer.inbox.close();
        } finally {
            lock.unlock(lease);
        }
        Recorder recording = recorder;
        if (recording != null) recording.close();
    }
}
