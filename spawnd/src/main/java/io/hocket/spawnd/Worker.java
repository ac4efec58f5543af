package io.hocket.spawnd;

import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.Note;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.ProtocolException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One JVM, as the daemon sees it: its process, its output, and the exchange of `NEXT` and `WORK`.
final class Worker {
    /// A rank of a job, for as long as the worker runs it.
    ///
    /// @param cpus what a new JVM is bound to, or an empty string
    record Tenant(LocalRanks owner, Terminal terminal, Assignment work, String cpus) {}

    final int id;
    final JvmKind kind;
    private final Pool pool;
    private final Log log;

    private volatile @Nullable Process process;
    private @Nullable OutputPipe out;
    private @Nullable OutputPipe err;
    private @Nullable Connection connection;
    private @Nullable Tenant tenant;

    /// Whether the worker waits for an answer to its `NEXT`.
    private boolean asking;

    /// Whether the tenant's `WORK` has been sent, and its output routed.
    private boolean working;

    private boolean shown;
    private boolean exited;
    private boolean doomed;
    private @Nullable String retirement;
    private long controlClient = -1;

    Worker(int id, JvmKind kind, Pool pool, Log log) {
        this.id = id;
        this.kind = kind;
        this.pool = pool;
        this.log = log;
    }

    /// Starts the JVM, for `work` or ahead of need. If that fails, the pool forgets this.
    void start(WorkerCommand command, @Nullable Assignment work) throws IOException {
        ProcessBuilder builder = command.of(id, kind, work == null ? null : work.program());
        String cpus = cpus();
        if (!cpus.isEmpty()) builder.command().addAll(0, List.of("taskset", "--cpu-list", cpus));
        boolean inherits = work != null && work.input().equals(Input.INHERITED);
        builder.redirectInput(inherits ? Redirect.INHERIT : Redirect.from(new File(Input.EMPTY.file())));
        try {
            launch(builder, work != null && work.merged() && !kind.isReusable());
        } catch (IOException e) {
            drainOutput(log.terminal());
            pool.onExit(this, "it could not be started: " + e.getMessage(), false, -1);
            throw e;
        }
        if (work == null) route(log.terminal());
        var _ = Objects.requireNonNull(process).onExit().thenRun(this::onExitWithoutConnection);
    }

    private synchronized String cpus() {
        return tenant == null ? "" : tenant.cpus;
    }

    private synchronized void launch(ProcessBuilder builder, boolean merged) throws IOException {
        try {
            out = new OutputPipe();
            builder.redirectOutput(out.writingEnd()).redirectErrorStream(merged);
            if (!merged) {
                err = new OutputPipe();
                builder.redirectError(err.writingEnd());
            }
            process = builder.start();
        } finally {
            if (out != null) out.handedOver();
            if (err != null) err.handedOver();
        }
    }

    @Nullable
    Process process() {
        return process;
    }

    long pid() {
        Process started = process;
        return started == null ? 0 : started.pid();
    }

    /// Gives the worker a rank, and returns false if it has just died.
    synchronized boolean assign(Tenant next) {
        if (exited) return false;
        tenant = next;
        shown = false;
        if (asking) sendWork(next);
        return true;
    }

    private void sendWork(Tenant next) {
        show(next.owner);
        asking = false;
        working = true;
        send(new Note(Note.Kind.WORK, id, next.work.toBytes()));
    }

    /// Lets the output through, which a JVM that has been started for the job holds back until it is up.
    synchronized void show(LocalRanks owner) {
        if (tenant == null || !tenant.owner.equals(owner) || shown) return;
        shown = true;
        route(tenant.terminal);
    }

    private synchronized void route(Terminal terminal) {
        if (out != null) out.routeTo(terminal.out(), tag(terminal, "stdout"));
        if (err != null) err.routeTo(terminal.err(), tag(terminal, "stderr"));
    }

    /// The form is that of Open MPI's `--tag-output`, whose first number counts jobs.
    private String tag(Terminal terminal, String stream) {
        if (tenant == null
                || !tenant.terminal.equals(terminal)
                || !tenant.work.program().tasks().tagged()) return "";
        return "[1," + tenant.work.rank() + "]<" + stream + ">:";
    }

    /// Finishes the output of the tenant, which may wait for a slow reader.
    void drainOutput(Terminal next) {
        OutputPipe output;
        OutputPipe errors;
        synchronized (this) {
            output = out;
            errors = err;
        }
        try {
            if (errors != null) errors.drainTo(next.err());
            if (output != null) output.drainTo(next.out());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /// Keeps the worker from taking another job, and returns whether it still has a rank of this one.
    synchronized boolean doom(LocalRanks owner) {
        if (tenant == null || !tenant.owner.equals(owner)) return false;
        doomed = true;
        return true;
    }

    /// Answers the worker's `NEXT`, now or when it comes, with `NONE`.
    synchronized void dismiss(String reason) {
        if (retirement == null) retirement = reason;
        doomed = true;
        if (asking) send(Note.of(Note.Kind.NONE, id));
        asking = false;
    }

    /// Sends a note to the rank of this job, if the worker still has it.
    void tell(LocalRanks owner, Note note) {
        if (worksFor(owner)) send(note); // Without the lock, because a paused rank keeps a long note waiting.
    }

    private synchronized boolean worksFor(LocalRanks owner) {
        return working && tenant != null && tenant.owner.equals(owner);
    }

    private void send(Note note) {
        log.trace(this, "<-", note);
        Objects.requireNonNull(connection).trySend(note); // If it has died, that is about to be noticed.
    }

    /// Reads the worker's notes, from its first `NEXT` until its process has ended.
    void serve(Connection accepted, Note first) {
        synchronized (this) {
            if (exited || connection != null) return;
            connection = accepted;
        }
        try {
            for (Note note = first; ; note = accepted.receive()) handle(note);
        } catch (IOException | RuntimeException closedOrGarbled) {
            if (closedOrGarbled instanceof RuntimeException || closedOrGarbled instanceof ProtocolException) {
                log.write("worker " + id + " is ended: " + closedOrGarbled);
                Objects.requireNonNull(process).destroyForcibly();
            }
            onExit(Objects.requireNonNull(process).onExit().join().exitValue());
        }
    }

    private void handle(Note note) {
        log.trace(this, "->", note);
        switch (note.kind()) {
            case NEXT -> onNext();
            case CONTROL_WANTED -> pool.driver.summon();
            case DONE -> {
                Tenant finished = finishRank();
                pool.onTidying(this);
                report(finished);
            }
            default -> {
                Tenant current = record(note);
                if (current != null) current.owner.reported(current.work.rank(), note);
            }
        }
    }

    private synchronized @Nullable Tenant record(Note note) {
        if (note.kind() == Note.Kind.RETIRING) retirement = note.text();
        if (note.kind() == Note.Kind.CONTROL_CLIENT)
            controlClient = note.fields().getLong();
        return tenant;
    }

    /// The worker is back in the pool before its job ends, so that the same client's next job finds it.
    private void onNext() {
        Tenant finished = finishRank();
        boolean free;
        synchronized (this) {
            asking = true;
            free = tenant == null && !doomed;
            if (doomed) dismiss("its job failed");
            else if (tenant != null) sendWork(tenant);
        }
        if (free) pool.onIdle(this);
        report(finished);
    }

    private @Nullable Tenant finishRank() {
        synchronized (this) {
            if (!working) return null;
        }
        drainOutput(log.terminal());
        synchronized (this) {
            Tenant finished = tenant;
            working = false;
            tenant = null;
            return finished;
        }
    }

    private static void report(@Nullable Tenant finished) {
        if (finished != null) finished.owner.ended(finished.work.rank(), 0, false);
    }

    private void onExitWithoutConnection() {
        synchronized (this) {
            if (connection != null) return;
            exited = true;
        }
        onExit(Objects.requireNonNull(process).exitValue());
    }

    private void onExit(int status) {
        Tenant last;
        String reason;
        boolean cameUp;
        long client;
        synchronized (this) {
            exited = true;
            asking = false;
            last = tenant;
            cameUp = connection != null;
            client = controlClient;
            reason = retirement != null
                    ? retirement
                    : doomed
                            ? "its job failed or was cancelled"
                            : !kind.isReusable()
                                    ? "it was started for one job"
                                    : last != null
                                            ? "it exited with status " + status + " in a job"
                                            : "it exited with status " + status + " while idle";
        }
        pool.onExit(this, reason, cameUp, client);
        if (last != null) last.owner.ended(last.work.rank(), status, true);
    }
}
