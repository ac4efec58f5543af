package io.hocket.spawnd;

import io.hocket.core.Background;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.hosts.Frame;
import io.hocket.spawnd.hosts.Trunk;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// A host's share of a job whose [Supervisor] is in the launcher: passes events up, and carries out what comes down.
final class HostedRanks implements Ranks.Events {
    private static final ExecutorService ANSWERERS = Background.pool("hocket-answer");

    private final Share share;
    private final List<Share.Task> tasks;
    private final Trunk launcher;
    private final BlockingQueue<Frame> commands = new LinkedBlockingQueue<>();
    private final Map<Integer, Note> parts = new HashMap<>();
    private final AtomicBoolean failing = new AtomicBoolean();
    private volatile @Nullable LocalRanks ranks;
    private volatile boolean abandoned;

    HostedRanks(Share share, Trunk launcher) {
        this.share = share;
        this.tasks = share.tasks();
        this.launcher = launcher;
    }

    /// Takes one of the launcher's frames about this job.
    void receive(Frame frame) {
        if (frame.kind() == Frame.Kind.KILL) failing.set(true);
        commands.add(frame);
    }

    /// Ends the job without the launcher, which is told nothing more.
    void abandon() {
        abandoned = true;
        receive(Frame.of(
                Frame.Kind.KILL,
                share.host(),
                share.id(),
                new Fields.Writer().putInt(Fault.NOBODY).toBytes()));
        receive(Frame.of(Frame.Kind.DRAIN, share.host(), share.id()));
    }

    /// Runs the share to its end.
    void run(Daemon daemon, Order order, Terminal terminal) throws InterruptedException {
        try {
            for (int program :
                    tasks.stream().map(Share.Task::program).distinct().toList()) order.requireFilesOf(program);
            ranks = daemon.ranksOf(share, terminal);
            ranks.start(this);
        } catch (Pool.Full | IOException e) {
            stop(Outcome.failure(String.valueOf(e.getMessage())));
        }
        LocalRanks running = ranks;
        for (Frame command = commands.take(); command.kind() != Frame.Kind.DRAIN; command = commands.take()) {
            if (command.kind() == Frame.Kind.KILL) {
                Ranks.Culprit culprit = running == null
                        ? Ranks.Culprit.UNKNOWN
                        : running.kill(command.fields().getInt());
                send(
                        Frame.Kind.KILL,
                        new Fields.Writer().putText(culprit.process()).putInt(culprit.status()));
            } else if (running != null && command.kind() == Frame.Kind.SHOW) {
                running.showOutput();
            } else if (running != null) {
                Note answer = new Note(Note.Kind.EXCHANGE, 0, command.body());
                ANSWERERS.execute(() -> running.answer(answer)); // A paused rank must not hold up a kill.
            }
        }
        if (running != null) running.finish().join();
        send(Frame.Kind.DRAIN, new Fields.Writer());
    }

    @Override
    public void reported(int rank, Note note) {
        if (Fault.isReportedBy(note)) noteFault();
        Map<Integer, Note> notes = note.kind() == Note.Kind.EXCHANGE ? gather(rank, note) : Map.of(rank, note);
        if (notes.isEmpty()) return;
        Fields.Writer body = new Fields.Writer().putInt(notes.size());
        notes.forEach((from, each) -> each.write(body.putInt(from)));
        send(Frame.Kind.REPORTED, body);
    }

    /// Returns the parts of this host's ranks once all have come.
    private synchronized Map<Integer, Note> gather(int rank, Note part) {
        parts.put(rank, part);
        if (parts.size() < tasks.size()) return Map.of();
        Map<Integer, Note> all = Map.copyOf(parts);
        parts.clear();
        return all;
    }

    @Override
    public void ended(int rank, int status) {
        if (status != 0) noteFault();
        send(Frame.Kind.ENDED, new Fields.Writer().putInt(rank).putInt(status));
    }

    /// The verdict needs to know which ranks had died before the first fault, which only this host can see.
    private synchronized void noteFault() {
        if (failing.getAndSet(true)) return;
        for (Share.Task task : tasks) {
            if (Objects.requireNonNull(ranks).isGone(task.rank()))
                send(Frame.Kind.GONE, new Fields.Writer().putInt(task.rank()));
        }
    }

    @Override
    public void stop(Outcome reason) {
        failing.set(true);
        send(Frame.Kind.STOPPED, new Fields.Writer().putText(reason.message()));
    }

    @Override
    public boolean isFailing() {
        return failing.get();
    }

    private void send(Frame.Kind kind, Fields.Writer body) {
        if (!abandoned) launcher.send(Frame.of(kind, share.host(), share.id(), body.toBytes()));
    }
}
