package io.hocket.spawnd;

import io.hocket.core.Background;
import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.client.Program;
import io.hocket.spawnd.hosts.Cores;
import io.hocket.spawnd.pmi.PmiServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/// The ranks of a job that run on this daemon's workers.
final class LocalRanks implements Ranks {
    private static final CompletableFuture<?> FINISHED = CompletableFuture.completedFuture(null);
    private static final ExecutorService DRAINERS = Background.pool("hocket-drain");

    private final Daemon daemon;
    private final Share share;
    private final List<Share.Task> tasks;
    private final Map<Integer, Worker> workers = new LinkedHashMap<>();
    private final Terminal terminal;
    private final boolean warmUp;
    private final Set<Worker> exited = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Events events;
    private volatile @Nullable PmiServer pmi;
    private @Nullable List<String> cores;
    private boolean killed;

    /// @param acquired a worker for each of the share's tasks
    LocalRanks(Daemon daemon, Share share, List<Worker> acquired, Terminal terminal, boolean warmUp) {
        this.daemon = daemon;
        this.share = share;
        this.tasks = share.tasks();
        this.terminal = terminal;
        this.warmUp = warmUp;
        for (int i = 0; i < tasks.size(); i++) workers.put(tasks.get(i).rank(), acquired.get(i));
    }

    @Override
    public void start(Events listener) {
        events = listener;
        List<Integer> ids = new ArrayList<>();
        if (tasks.size() == share.hostOfRank().length) {
            for (Worker worker : workers.values()) ids.add(worker.id);
        }
        for (int index = 0; index < tasks.size(); index++) {
            int rank = tasks.get(index).rank();
            Worker worker = workerOf(rank);
            try {
                if (listener.isFailing()) daemon.pool.giveBack(worker);
                else assign(worker, index, ids);
            } catch (IOException e) {
                daemon.pool.giveBack(worker);
                listener.stop(Outcome.failure("cannot start a JVM for rank " + rank + ": " + e.getMessage()));
            }
        }
    }

    private void assign(Worker worker, int index, List<Integer> ids) throws IOException {
        JobSpec job = share.job();
        Share.Task task = tasks.get(index);
        Program program = job.programs().get(task.program());
        String pmiSocket = "";
        if (program.tasks().isCommand()) program = withVariables(program, placeOf(index));
        if (program.tasks().pmi()) {
            PmiServer server = pmi != null ? pmi : new PmiServer(share.id(), share.hostOfRank(), this::reported);
            pmi = server;
            Path socket = daemon.file("pmi" + worker.id);
            server.listen(socket, task.rank(), task.program());
            pmiSocket = socket.toString();
            program = withVariables(program, server.variablesOf(task.rank()));
        }
        Assignment work = new Assignment(
                share.id(),
                task.rank(),
                share.hostOfRank().length,
                task.program(),
                ids,
                share.inCluster(),
                program,
                task.rank() == 0 ? job.input() : Input.EMPTY,
                terminal.isMerged(),
                pmiSocket,
                job.parents(),
                warmUp ? Assignment.Use.WARM_UP : worker.kind.use());
        if (!worker.assign(
                new Worker.Tenant(this, terminal, work, program.tasks().bound() ? coreOf(index) : ""))) {
            ended(task.rank(), Objects.requireNonNull(worker.process()).exitValue() | 1, true);
        } else if (worker.process() == null) {
            daemon.pool.start(worker, work);
        }
    }

    /// A command has no other way to learn its place.
    private Map<String, String> placeOf(int index) {
        return Map.of(
                "HOCKET_WORLD_RANK", Integer.toString(tasks.get(index).rank()),
                "HOCKET_WORLD_SIZE", Integer.toString(share.hostOfRank().length),
                "HOCKET_LOCAL_RANK", Integer.toString(index),
                "HOCKET_LOCAL_SIZE", Integer.toString(tasks.size()));
    }

    private static Program withVariables(Program program, Map<String, String> variables) {
        return program.in(program.environment().with(variables), program.folder(), program.classPath());
    }

    private String coreOf(int index) throws IOException {
        if (cores == null) cores = Cores.allowed();
        return cores.get(index % cores.size());
    }

    private Worker workerOf(int rank) {
        return Objects.requireNonNull(workers.get(rank));
    }

    /// Takes a note from a rank's worker.
    void reported(int rank, Note note) {
        Objects.requireNonNull(events).reported(rank, note);
    }

    /// @param processEnded whether the rank's worker has ended too
    void ended(int rank, int status, boolean processEnded) {
        if (status == 0) workerOf(rank).show(this);
        if (processEnded) exited.add(workerOf(rank));
        Objects.requireNonNull(events).ended(rank, status);
    }

    @Override
    public void showOutput() {
        for (Worker worker : workers.values()) worker.show(this);
    }

    /// A dying process loses this link with its memory, well before its parent learns the status.
    @Override
    public boolean isGone(int rank) {
        long pid = workerOf(rank).pid();
        return pid != 0 && Files.notExists(Path.of("/proc/" + pid + "/exe"));
    }

    @Override
    public void answer(Note parts) {
        PmiServer server = pmi;
        try {
            if (server != null && server.endFence(parts)) return;
        } catch (IllegalArgumentException mixed) {
            Objects.requireNonNull(events)
                    .stop(Outcome.failure("Hocket programs and programs of another MPI cannot form one world"));
            return;
        }
        for (Worker worker : workers.values()) worker.tell(this, parts);
    }

    @Override
    public Culprit kill(int culprit) throws InterruptedException {
        killed = true;
        Worker failed = workers.get(culprit);
        try (RankProcesses processes = new RankProcesses(this, List.copyOf(workers.values()))) {
            if (failed == null) return Culprit.UNKNOWN;
            failed.show(this);
            return new Culprit("pid " + failed.pid(), processes.stopAround(failed));
        } finally {
            workers.values().forEach(daemon.pool::distrust);
        }
    }

    /// Copies what ended workers have left in their pipes.
    @Override
    public CompletableFuture<?> finish() {
        closePmi();
        List<Worker> ended = new ArrayList<>();
        for (Worker worker : workers.values()) {
            if (exited.contains(worker) || (killed && worker.doom(this))) ended.add(worker);
        }
        if (ended.isEmpty()) return FINISHED;
        return CompletableFuture.runAsync(
                () -> ended.forEach(worker -> worker.drainOutput(Terminal.discarding())), DRAINERS);
    }

    private void closePmi() {
        PmiServer server = pmi;
        try {
            if (server != null) server.close();
        } catch (IOException e) {
            daemon.log.write("cannot close a PMI socket: " + e);
        }
    }
}
