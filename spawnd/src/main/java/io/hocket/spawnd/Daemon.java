package io.hocket.spawnd;

import io.hocket.core.Background;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.AotCache;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.client.Parents;
import io.hocket.spawnd.client.Program;
import io.hocket.spawnd.hosts.Host;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/// Runs jobs on workers, and hosts the control driver for them. A user's shared daemon reuses its workers. The
/// private one of `hocket run --fresh` lives in the launcher, for one job and its children, and reuses none.
final class Daemon implements AutoCloseable {
    static final Outcome STOPPED = Outcome.failure("the daemon was stopped");

    private static final Duration TIME_TO_END = Duration.ofSeconds(4);
    private static final ExecutorService THREADS = Background.pool("hocket-daemon");

    private record Running(Supervisor supervisor, Terminal terminal) {}

    final Pool pool;
    final Log log;
    final Trainer trainer = new Trainer(this);
    private final BackgroundDriver driver;
    final Guests guests;
    private final boolean shared;
    private final DaemonFolder folder;
    private final Listener listener;
    private final Map<Long, Running> jobs = new HashMap<>();
    private @Nullable Outcome ending;
    private volatile @Nullable ClientRelay relay;
    private int clients;
    private long jobsServed;
    private long lastJobNanos = System.nanoTime();

    /// @param sharedSocket where a shared daemon listens; null for a private one
    /// @param maxWorkers the bound on the pool
    Daemon(Installation installation, @Nullable Path sharedSocket, int maxWorkers) throws IOException {
        shared = sharedSocket != null;
        log = new Log(
                shared ? System.err : new PrintStream(OutputStream.nullOutputStream()),
                Daemons.TRACE.get() != 0 ? System.err : null);
        folder = DaemonFolder.create(
                sharedSocket != null ? sharedSocket.resolveSibling("") : Path.of(Daemons.TMP.get()));
        Path socket = sharedSocket != null ? sharedSocket : folder.socket();
        guests = new Guests(socket);
        try {
            WorkerCommand command = new WorkerCommand(
                    installation, AotCache.of(installation, Path.of(Daemons.CACHE.get())), socket, folder.control());
            listener = new Listener(socket, shared);
            driver = new BackgroundDriver(
                    folder.control(),
                    failure -> endJobs(Outcome.failure("cannot start the control driver: " + failure)));
            pool = new Pool(
                    command,
                    log,
                    driver,
                    maxWorkers,
                    shared ? Daemons.IDLE_WORKERS.get().intValue() : 0);
        } catch (IOException | RuntimeException e) {
            folder.close();
            throw e;
        }

        listener.start(THREADS, this::serve);
        THREADS.execute(folder::sweepStaleSiblings);
    }

    private void serve(Connection connection) throws IOException {
        Note first = connection.receive();
        int version = first.fields().getInt();
        if (version != Note.VERSION) {
            String problem = "this daemon speaks version %d of the protocol, not %d".formatted(Note.VERSION, version);
            log.write(problem);
            connection.send(Note.ofText(Note.Kind.REFUSED, 0, problem));
        } else if (first.kind() == Note.Kind.NEXT) {
            Worker worker = pool.find(first.number());
            if (worker != null) worker.serve(connection, first);
        } else if (first.kind() == Note.Kind.HELLO && admit()) {
            try {
                ClientRelay toLauncher = relay;
                if (toLauncher != null) toLauncher.serve(connection);
                else new Session(this, connection, THREADS).serve();
            } finally {
                synchronized (this) {
                    clients--;
                }
            }
        }
    }

    private synchronized boolean admit() {
        if (ending == null) clients++;
        return ending == null;
    }

    /// Runs a job to its end. The children of a job that runs here share its terminal.
    Outcome run(Supervisor supervisor, JobSpec job, Terminal own) throws InterruptedException {
        Terminal terminal = begin(supervisor, job, own);
        try {
            requireThisHost(job);
            return supervisor.run(ranksOf(Share.whole(supervisor.id, job), terminal), terminal);
        } catch (Pool.Full | IOException e) {
            return new Outcome(
                    e instanceof Pool.Full ? Outcome.POOL_FULL : Fault.FAILED, String.valueOf(e.getMessage()));
        } finally {
            end(supervisor);
        }
    }

    private static void requireThisHost(JobSpec job) throws IOException {
        if (job.size() > JobSpec.MAX_RANKS) {
            throw new IOException("a job has 1 to " + JobSpec.MAX_RANKS + " ranks on one host, not " + job.size());
        }
        for (Program program : job.programs()) {
            for (String host : program.tasks().hosts()) {
                if (!Host.isThisOne(host)) {
                    throw new IOException(
                            "the host " + host + " is not one of the job's. Start the job with hocket run --hosts");
                }
            }
        }
    }

    /// Takes a worker for each rank of a share.
    LocalRanks ranksOf(Share share, Terminal terminal) throws IOException, Pool.Full, InterruptedException {
        List<Program> programs = share.job().programs();
        List<Share.Task> tasks = share.tasks();
        int[] counts = new int[programs.size()];
        for (Share.Task task : tasks) counts[task.program()]++;
        List<Worker> workers = new ArrayList<>();
        try {
            for (int i = 0; i < counts.length; i++) {
                if (counts[i] == 0) continue;
                workers.addAll(pool.acquire(JvmKind.of(programs.get(i), tasks.size(), shared), counts[i]));
            }
        } catch (Pool.Full | IOException e) {
            workers.forEach(pool::giveBack);
            throw e;
        }

        return new LocalRanks(this, share, workers, terminal, false);
    }

    /// Returns a path in the daemon's private folder.
    Path file(String name) {
        return folder.file(name);
    }

    /// Has the launcher of many hosts serve this daemon's clients.
    void relayClients(ClientRelay toLauncher) {
        relay = toLauncher;
    }

    private synchronized Terminal begin(Supervisor supervisor, JobSpec job, Terminal own) {
        Parents parents = job.parents();
        Running parent = parents == null ? null : jobs.get(parents.job());
        Terminal terminal = parent != null ? parent.terminal : own;
        jobs.put(supervisor.id, new Running(supervisor, terminal));
        if (ending != null) supervisor.stop(ending);
        return terminal;
    }

    private synchronized void end(Supervisor supervisor) {
        jobs.remove(supervisor.id);
        jobsServed++;
        lastJobNanos = System.nanoTime();
        if (ending != null) notifyAll();
    }

    /// Starts and warms the workers that a job would need. They then get the whole idle time to be used.
    Outcome prepare(JobSpec job) throws IOException, InterruptedException {
        Outcome outcome = trainer.prepare(job);
        synchronized (this) {
            lastJobNanos = System.nanoTime();
        }
        return outcome;
    }

    /// The lock orders this with a job's start, after which its ranks may wake the driver.
    synchronized void restIfNoJobRuns() {
        if (jobs.isEmpty()) driver.rest();
    }

    /// Returns how long no job has run.
    synchronized Duration quietTime() {
        return jobs.isEmpty() ? Duration.ofNanos(System.nanoTime() - lastJobNanos) : Duration.ZERO;
    }

    /// Stops admitting clients if there is none and no job has run for `time`, and returns whether it has stopped.
    synchronized boolean endIfIdleFor(Duration time) {
        if (clients == 0 && quietTime().compareTo(time) > 0) endJobs(Outcome.CANCELLED);
        return ending != null;
    }

    /// Ends every job, and any that comes later.
    synchronized void endJobs(Outcome reason) {
        if (ending == null) ending = reason;
        for (Running job : jobs.values()) job.supervisor.stop(reason);
        notifyAll();
    }

    /// May return early.
    @SuppressWarnings("WaitNotInLoop")
    synchronized void awaitEnding(Duration limit) throws InterruptedException {
        if (ending == null) wait(limit.toMillis());
    }

    boolean isReachable() {
        return listener.isReachable();
    }

    String status() {
        String head;
        synchronized (this) {
            head = "daemon %d: %d jobs running, %d served\n"
                    .formatted(ProcessHandle.current().pid(), jobs.size(), jobsServed);
        }
        return head + pool.status(Trainer.WARM_UPS);
    }

    @Override
    public void close() throws IOException {
        try (folder;
                driver;
                listener) {
            listener.withdraw();
            endJobs(shared ? STOPPED : Outcome.CANCELLED);
            trainer.stop();
            awaitJobs();
            pool.close(TIME_TO_END);
            guests.close(TIME_TO_END);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void awaitJobs() throws InterruptedException {
        Monitors.awaitAtMost(this, TIME_TO_END, jobs::isEmpty);
    }
}
