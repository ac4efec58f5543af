package io.hocket.spawnd;

import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.hosts.Branches;
import io.hocket.spawnd.hosts.Cluster;
import io.hocket.spawnd.hosts.Frame;
import io.hocket.spawnd.hosts.Host;
import io.hocket.spawnd.hosts.Setup;
import io.hocket.spawnd.hosts.Slots;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Runs one job, and the jobs that it spawns, on daemons that it starts on other hosts for that long. Those only run
/// ranks: each job's [Supervisor] is here, so it ends as it would on one host.
public final class ClusterJob {
    private static final Duration TIME_TO_END = Duration.ofSeconds(4);

    private record Running(Supervisor supervisor, RemoteRanks ranks) {}

    private record ClientId(int host, long id) {}

    private final Order root;
    private final List<String> hostNames;
    private final Slots slots;
    private final Branches branches;
    private final Terminal terminal;
    private final List<HostOutput> outputs = new ArrayList<>();
    private final InputRelay input = new InputRelay();
    private final Map<Long, Running> jobs = new ConcurrentHashMap<>();
    private final Map<ClientId, RemoteClient> clients = new ConcurrentHashMap<>();
    private final Map<String, RemoteClient.Published> names = new ConcurrentHashMap<>();
    private int readyHosts;
    private @Nullable Outcome ending;

    /// Describes the job.
    ///
    /// @param sources for each entry of a class path that is a compiled source program, its main file
    public ClusterJob(
            Installation installation,
            JobSpec job,
            Map<String, String> sources,
            Cluster cluster,
            OutputStream out,
            OutputStream err)
            throws IOException {
        root = Order.of(job, UnaryOperator.identity(), entry -> sources.getOrDefault(entry, entry));
        hostNames = cluster.hosts().stream().map(Host::name).toList();
        slots = new Slots(cluster.hosts(), cluster.mapBy());
        Map<String, Map<String, byte[]>> classes = new HashMap<>();
        for (String folder : sources.keySet()) classes.put(folder, ShippedClasses.pack(Path.of(folder)));
        Setup setup = new Setup(
                hostNames,
                cluster.agent(),
                Setup.scriptFor(installation, HostMain.class),
                Daemons.values(),
                job.merged(),
                classes);
        branches = new Branches(setup, 0, hostNames.size() - 1, this::receive);
        terminal = Terminal.of(out, err, job.merged(), failure -> endJobs(Outcome.ofOutputFailure(failure)));
        for (int host = 0; host < hostNames.size(); host++) outputs.add(new HostOutput(terminal, branches));
    }

    /// Runs the job to its end. Call it once.
    public Outcome run() throws InterruptedException {
        try (branches;
                input) {
            branches.start();
            synchronized (this) {
                while (readyHosts < hostNames.size() && ending == null) wait();
            }
            Outcome outcome = run(new Supervisor(root.job(), _ -> {}), root, 0);
            synchronized (this) {
                endJobs(Outcome.CANCELLED);
                Monitors.awaitAtMost(this, TIME_TO_END, jobs::isEmpty);
            }
            return outcome;
        }
    }

    /// Makes [#run()] end the job, without a message. May be called by any thread.
    public void cancel() {
        endJobs(Outcome.CANCELLED);
    }

    /// Places a job from `firstHost` on, and runs it to its end.
    Outcome run(Supervisor supervisor, Order order, int firstHost) throws InterruptedException {
        int[] hostOfRank;
        RemoteRanks ranks;
        synchronized (this) {
            if (ending != null) return ending;
            try {
                hostOfRank = slots.take(order.job(), firstHost);
            } catch (IllegalArgumentException refusal) {
                return Outcome.failure(String.valueOf(refusal.getMessage()));
            }
            ranks = new RemoteRanks(supervisor.id, order, hostOfRank, hostNames, branches);
            jobs.put(supervisor.id, new Running(supervisor, ranks));
        }
        try {
            if (order.job().input().equals(Input.INHERITED)) input.start(branches, hostOfRank[0]);
            return supervisor.run(ranks, terminal);
        } finally {
            synchronized (this) {
                slots.release(hostOfRank);
                jobs.remove(supervisor.id);
                notifyAll();
            }
        }
    }

    /// Only the first job gives the reason, so that the user reads it once.
    private synchronized void endJobs(Outcome reason) {
        if (ending == null) ending = reason;
        for (Running job : jobs.values()) job.supervisor.stop(job.supervisor.isSpawned() ? Outcome.CANCELLED : reason);
        notifyAll();
    }

    private void receive(Frame frame) {
        int host = frame.first();
        switch (frame.kind()) {
            case READY -> ready();
            case LOST -> lose(frame);
            case OUTPUT -> outputs.get(host).receive(frame);
            case INPUT -> input.pieceTaken();
            case CLIENT -> serveClient(frame);
            default -> {
                Running job = jobs.get(frame.id());
                if (job != null) job.ranks.receive(frame, outputs.get(host));
            }
        }
    }

    private synchronized void ready() {
        readyHosts++;
        notifyAll();
    }

    private synchronized void lose(Frame frame) {
        endJobs(Outcome.failure(frame.text()));
        for (Running job : jobs.values()) job.ranks.lose(frame.first(), frame.last());
    }

    private void serveClient(Frame frame) {
        ClientId id = new ClientId(frame.first(), frame.id());
        RemoteClient client = clients.computeIfAbsent(
                id,
                _ -> new RemoteClient(
                        this,
                        id.host,
                        note -> branches.send(Frame.of(
                                Frame.Kind.CLIENT,
                                id.host,
                                id.id,
                                note.write(new Fields.Writer()).toBytes())),
                        names));
        if (frame.body().length > 0) {
            client.receive(Note.read(frame.fields()));
        } else {
            clients.remove(id);
            client.close();
        }
    }
}
