package io.hocket.runtime;

import io.hocket.Codec;
import io.hocket.HocketException;
import io.hocket.Intercomm;
import io.hocket.Job;
import io.hocket.JobLayout;
import io.hocket.Modex;
import io.hocket.Port;
import io.hocket.PortName;
import io.hocket.ProcessTable;
import io.hocket.core.engine.Departure;
import io.hocket.runtime.launch.SupervisedRank;
import io.hocket.runtime.objects.ObjectCodec;
import io.hocket.runtime.ports.Introductions;
import io.hocket.runtime.ports.Ports;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// All that a rank holds for one job, and the order in which it lets go.
final class JoinedJob implements Job {
    final Wiring wiring;
    final ObjectCodec objects = new ObjectCodec();
    final SharedSpans sharedSpans;
    final Communicators communicators;
    final Children children;
    private final Ports ports;
    private final Modex modex;

    /// Whether this is one of a subworld's jobs, whose wiring goes on.
    private final boolean nested;

    private @Nullable Communicator world;
    private @Nullable Intercommunicator parent;
    private volatile @Nullable JobLayout layout;
    private boolean ended;
    private boolean left;

    /// Whether a failure is this job's alone, so that the rank leaves it and lives on.
    boolean containsFailure;
    /// Such a job keeps off the control plane, where one death can leave the living waiting for each other.
    volatile boolean outlivesFailures;

    JoinedJob(Wiring wiring, boolean nested) {
        this.wiring = wiring;
        this.nested = nested;
        this.modex = wiring.newModex();
        this.sharedSpans = new SharedSpans(wiring.transport());
        this.communicators = new Communicators(this, wiring);
        this.children = new Children(wiring.membership());
        this.ports = new Ports(wiring.processes().self(), wiring.membership());
    }

    void setWorld(Communicator comm) {
        world = comm;
    }

    void setParent(Intercommunicator intercomm) {
        parent = intercomm;
    }

    @Nullable
    Intercommunicator parent() {
        return parent;
    }

    @Override
    public Communicator world() {
        return Objects.requireNonNull(world);
    }

    @Override
    public JobLayout layout() {
        JobLayout known = layout;
        if (known == null) {
            known = wiring.membership().layout(wiring.processes());
            layout = known;
        }
        return known;
    }

    @Override
    public ProcessTable processes() {
        return new KnownProcesses(wiring.processes(), communicators);
    }

    @Override
    public void outliveFailures() {
        if (!nested && world().size() > 1) excuseOwnDeath();
        outlivesFailures = true;
        wiring.engine().watchWorldForDeaths();
        world().agreeOn("outliveFailures");
    }

    void excuseOwnDeath() {
        if (!(wiring.membership() instanceof SupervisedRank rank)) {
            throw new HocketException("rank " + world().rank() + ": only a job that Hocket has started can outlive a"
                    + " rank. Use hocket run, which works in a Slurm allocation too");
        }
        rank.reportExpendable();
    }

    @Override
    public long droppedStrays() {
        return wiring.transport().droppedStrays();
    }

    @Override
    public Modex modex() {
        return modex;
    }

    @Override
    public <T> void registerCodec(Class<T> type, Codec<T> codec) {
        objects.register(type, codec);
    }

    @Override
    public Port openPort() {
        return ports.open(wiring.transport().mayUseNetwork());
    }

    @Override
    public Optional<PortName> lookUp(String service, Duration timeout) {
        return ports.lookUp(service, timeout);
    }

    @Override
    public Intercomm join(Socket socket) {
        try (Communicator self = communicators.self()) {
            return Bridge.build(self, 0, "join", Bridge.Side.BY_LOT, ours -> Introductions.overSocket(socket, ours))
                    .proven();
        }
    }

    synchronized boolean hasLeft() {
        return left;
    }

    @Override
    public synchronized void close() {
        if (ended) return;
        boolean interrupted = Thread.interrupted(); // Being told to stop is a common reason to leave.
        try {
            leave();
            release();
            left = true;
            if (!nested) wiring.membership().leave();
            children.awaitAll();
        } catch (RuntimeException | Error failure) {
            fail(failure);
            throw failure;
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    /// Ranks that still wait for this one learn first that it is leaving, or a disconnection could wait for them.
    private void leave() {
        Departure departure = wiring.engine().departure();
        ports.close();
        if (!nested) departure.announce();
        List<Communicator> closing = new ArrayList<>(communicators.open());
        closing.removeIf(comm -> !nested && !comm.disconnects);
        communicators.close(closing);
        if (!nested) departure.finishStartedWork();
        String unreceived = departure.reportUnreceived(!nested);
        if (!unreceived.isEmpty()) System.err.print(unreceived);
    }

    /// Leaves without waiting for anyone. The launcher ends the other ranks, and the daemon the children.
    synchronized void fail(Throwable cause) {
        if (containsFailure) {
            containsFailure = false; // If leaving fails too, the wiring is of no more use.
            children.abandon();
            close();
            return;
        }
        wiring.membership().fail(cause);
        ports.close();
        children.abandon();
        if (!ended) release();
    }

    private void release() {
        ended = true;
        if (!nested) wiring.stop();
        sharedSpans.close();
        if (!nested) wiring.transport().close();
    }
}
