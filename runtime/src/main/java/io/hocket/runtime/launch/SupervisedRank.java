package io.hocket.runtime.launch;

import io.hocket.ProcessName;
import io.hocket.control.ControlClient;
import io.hocket.control.Seat;
import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Parents;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/// The membership of a rank that Hocket's daemon started. The daemon shows failures, so the rank does not.
public final class SupervisedRank implements Membership {
    private final Assignment assignment;
    private final Connection daemon;
    private final Path socket;
    private final ControlClient control;
    private final AtomicBoolean joined = new AtomicBoolean();
    private volatile boolean left;
    private volatile boolean failed;

    public SupervisedRank(Assignment assignment, Connection daemon, Path socket, ControlClient control) {
        this.assignment = assignment;
        this.daemon = daemon;
        this.socket = socket;
        this.control = control;
    }

    void join() {
        if (joined.getAndSet(true)) throw Failures.joinedTwice(assignment.rank());
        daemon.trySend(Note.of(Note.Kind.JOINED, 0));
    }

    @Override
    public ProcessName name() {
        return new ProcessName(assignment.job(), assignment.rank());
    }

    @Override
    public int size() {
        return assignment.size();
    }

    @Override
    public int component() {
        return assignment.component();
    }

    @Override
    public List<byte[]> exchange(byte[] mine) throws IOException {
        daemon.send(new Note(Note.Kind.EXCHANGE, 0, mine));
        return daemon.receive().fields().getParts();
    }

    @Override
    public Optional<Seat> seat() {
        return assignment.workers().isEmpty() ? Optional.empty() : Optional.of(new Seat(control, assignment.workers()));
    }

    @Override
    public boolean hasLauncherOfHosts() {
        return assignment.inCluster();
    }

    @Override
    public Optional<byte[]> parentCards() {
        return Optional.ofNullable(assignment.parents()).map(Parents::cards);
    }

    @Override
    public void answerParents(byte[] cards) {
        daemon.trySend(new Note(Note.Kind.CARDS, 0, cards));
    }

    @Override
    public Environment environment() {
        return assignment.program().environment();
    }

    @Override
    public DaemonClient connectToDaemon() throws IOException {
        return DaemonClient.connect(socket).orElseThrow(() -> new IOException("the daemon is ending"));
    }

    @Override
    public void fail(Throwable cause) {
        failed = true;
        int lostPeer = Failures.lostPeer(cause, assignment.job());
        if (daemon.trySend(Note.ofText(Note.Kind.THREW, lostPeer, Failures.traceOf(cause)))) {
            Failures.silenceUncaughtException();
        }
    }

    @Override
    public void leave() {
        left = true;
        daemon.trySend(Note.of(Note.Kind.LEFT, 0));
    }

    public String mainClass() {
        return assignment.program().mainClass();
    }

    public void reportExpendable() {
        daemon.trySend(Note.of(Note.Kind.EXPENDABLE, 0));
    }

    public void reportUnrunnable(String reason) {
        daemon.trySend(Note.ofText(Note.Kind.UNRUNNABLE, Failures.NOBODY, reason));
    }

    /// Returns whether the rank neither failed nor is still in its job.
    public boolean endedWell() {
        return !failed && (left || !joined.get());
    }
}
