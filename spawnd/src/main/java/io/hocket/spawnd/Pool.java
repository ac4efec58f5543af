package io.hocket.spawnd;

import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.Assignment;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// A daemon's workers: hands them to jobs, keeps the idle ones within a bound, and replaces those that retire.
final class Pool {
    /// A busy worker may be just finishing, which is much sooner than a new one is up.
    private static final Duration WAIT_FOR_BUSY = Duration.ofMillis(25);

    private static final Duration WAIT_FOR_COMING = Duration.ofSeconds(3);
    private static final int RETIREMENTS_SHOWN = 20;

    /// A job does not fit.
    static final class Full extends Exception {
        Full(String message) {
            super(message);
        }
    }

    private enum State {
        STARTING,
        IDLE,
        WARMING,
        BUSY,
        /// Has finished its rank, and collects garbage before it asks for the next.
        TIDYING,
        LEAVING
    }

    private static final Set<State> REPLACED_FROM = EnumSet.of(State.IDLE, State.BUSY, State.TIDYING);

    private static final class Entry {
        final Worker worker;
        State state;
        int jobs;
        int warmUps;
        long lastUsed;

        Entry(Worker worker, State state) {
            this.worker = worker;
            this.state = state;
        }

        boolean is(JvmKind kind, State wanted) {
            return state == wanted && worker.kind.equals(kind);
        }
    }

    private final WorkerCommand command;
    private final Log log;
    final BackgroundDriver driver;
    private int maxWorkers;
    private final int maxIdle;
    private final Map<Integer, Entry> entries = new LinkedHashMap<>();
    private final ArrayDeque<String> retirements = new ArrayDeque<>();
    private int lastId;
    private long uses;
    private boolean closed;

    Pool(WorkerCommand command, Log log, BackgroundDriver driver, int maxWorkers, int maxIdle) {
        this.command = command;
        this.log = log;
        this.driver = driver;
        this.maxWorkers = maxWorkers;
        this.maxIdle = maxIdle;
    }

    /// Raises the bound, by the ranks of a job that the user has started.
    synchronized void widen(int workers) {
        maxWorkers += workers;
    }

    synchronized @Nullable Worker find(int id) {
        Entry entry = entries.get(id);
        return entry == null ? null : entry.worker;
    }

    /// Takes `count` workers for a job. Those that are new have yet to be started, or given back.
    synchronized List<Worker> acquire(JvmKind kind, int count) throws Full, InterruptedException {
        long start = System.nanoTime();
        for (long leftNanos;
                count(kind, State.IDLE) < count
                        && (leftNanos = patience(kind).toNanos() - (System.nanoTime() - start)) > 0; ) {
            TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
        }
        if (closed) throw new Full("the daemon is ending");
        int taken = taken();
        if (taken + count > maxWorkers) {
            throw new Full("the pool is full: %d more workers are needed, %d are in use, and the limit (%s) is %d"
                    .formatted(count, taken, Daemons.MAX_WORKERS.name(), maxWorkers));
        }
        List<Entry> chosen = idle(kind);
        chosen.sort(
                Comparator.<Entry>comparingInt(entry -> -entry.warmUps).thenComparingLong(entry -> -entry.lastUsed));
        while (chosen.size() < count) chosen.add(add(kind, State.BUSY));
        List<Worker> workers = new ArrayList<>();
        for (Entry entry : chosen.subList(0, count)) {
            entry.state = State.BUSY;
            entry.jobs++;
            entry.lastUsed = ++uses;
            workers.add(entry.worker);
        }
        trim();
        return workers;
    }

    private Duration patience(JvmKind kind) {
        if (closed || !kind.isReusable()) return Duration.ZERO;
        if (coming(kind) > 0) return WAIT_FOR_COMING;
        return count(kind, State.BUSY) > 0 ? WAIT_FOR_BUSY : Duration.ZERO;
    }

    /// Counts the workers that could not be dismissed to make room.
    private int taken() {
        return entries.size() - count(null, State.IDLE) - count(null, State.LEAVING);
    }

    /// Counts the workers that will be idle soon.
    private int coming(@Nullable JvmKind kind) {
        return count(kind, State.STARTING) + count(kind, State.WARMING) + count(kind, State.TIDYING);
    }

    private Entry add(JvmKind kind, State state) {
        Entry entry = new Entry(new Worker(++lastId, kind, this, log), state);
        entry.lastUsed = ++uses;
        entries.put(entry.worker.id, entry);
        return entry;
    }

    private int count(@Nullable JvmKind kind, State state) {
        int count = 0;
        for (Entry entry : entries.values())
            count += (kind == null ? entry.state == state : entry.is(kind, state)) ? 1 : 0;
        return count;
    }

    private List<Entry> idle(JvmKind kind) {
        List<Entry> idle = new ArrayList<>();
        for (Entry entry : entries.values()) {
            if (entry.is(kind, State.IDLE)) idle.add(entry);
        }
        return idle;
    }

    void start(Worker worker, Assignment work) throws IOException {
        worker.start(command, work);
    }

    /// Takes back a worker that was acquired and given no rank.
    synchronized void giveBack(Worker worker) {
        if (worker.process() == null) entries.remove(worker.id);
        else onIdle(worker);
        notifyAll();
    }

    synchronized void onTidying(Worker worker) {
        Entry entry = entries.get(worker.id);
        if (entry != null && entry.state == State.BUSY) entry.state = State.TIDYING;
    }

    synchronized void onIdle(Worker worker) {
        Entry entry = entries.get(worker.id);
        if (entry == null || entry.state == State.LEAVING) return;
        entry.state = State.IDLE;
        trim();
        notifyAll();
    }

    /// Dismisses the idle workers that have been unused for longest, until the bounds hold.
    private void trim() {
        int spare =
                Math.max(count(null, State.IDLE) - maxIdle, entries.size() - count(null, State.LEAVING) - maxWorkers);
        if (spare <= 0) return;
        entries.values().stream()
                .filter(entry -> entry.state == State.IDLE)
                .sorted(Comparator.comparingLong(entry -> entry.lastUsed))
                .limit(spare)
                .toList()
                .forEach(entry -> dismiss(entry, "the pool had no room for it"));
    }

    private static void dismiss(Entry entry, String reason) {
        entry.state = State.LEAVING;
        entry.worker.dismiss(reason);
    }

    /// Replaces a worker whose last job has failed since, unless it has another by now.
    void distrust(Worker worker) {
        synchronized (this) {
            Entry entry = entries.get(worker.id);
            if (entry == null || (entry.state != State.IDLE && entry.state != State.TIDYING)) return;
            dismiss(entry, "its job failed or was cancelled");
        }
        startSpare(worker.kind);
    }

    /// @param cameUp whether the JVM got as far as `NEXT`, so that another of its kind would
    void onExit(Worker worker, String reason, boolean cameUp, long controlClient) {
        boolean replace;
        synchronized (this) {
            Entry entry = entries.remove(worker.id);
            if (entry == null) return;
            replace = cameUp && worker.kind.isReusable() && REPLACED_FROM.contains(entry.state);
            String line =
                    "worker %d (pid %d), after %d jobs: %s".formatted(worker.id, worker.pid(), entry.jobs, reason);
            log.write("retired " + line);
            if (retirements.size() == RETIREMENTS_SHOWN) retirements.removeFirst();
            retirements.add(line);
            notifyAll();
            if (closed) return;
        }
        if (controlClient >= 0) driver.closeClient(controlClient);
        if (replace) startSpare(worker.kind);
    }

    /// Starts a worker ahead of need, if there is room, and returns whether it did.
    boolean startSpare(JvmKind kind) {
        Worker worker;
        synchronized (this) {
            int spare = count(kind, State.IDLE) + coming(null);
            if (closed || spare >= maxIdle || taken() + count(kind, State.IDLE) >= maxWorkers) return false;
            worker = add(kind, State.STARTING).worker;
            trim();
        }
        try {
            worker.start(command, null);
            return true;
        } catch (IOException logged) {
            return false;
        }
    }

    /// Returns how many workers of a kind are not busy, or soon will not be.
    synchronized int spares(JvmKind kind) {
        return count(kind, State.IDLE) + coming(kind);
    }

    /// Returns the kinds of the spare workers that have had fewer than `warmUps`, the most recently used first.
    synchronized List<JvmKind> coldKinds(int warmUps) {
        return entries.values().stream()
                .filter(entry -> entry.state != State.BUSY && entry.state != State.LEAVING && entry.warmUps < warmUps)
                .sorted(Comparator.comparingLong(entry -> -entry.lastUsed))
                .map(entry -> entry.worker.kind)
                .distinct()
                .toList();
    }

    /// Takes two idle workers for a warm-up job: of those that need one, the furthest along. There may not be two.
    synchronized List<Worker> acquireForWarmUp(JvmKind kind, int warmUps) {
        List<Entry> idle = idle(kind);
        idle.sort(Comparator.comparingInt(entry -> entry.warmUps < warmUps ? -entry.warmUps : 1));
        if (idle.size() < 2 || idle.getFirst().warmUps >= warmUps) return List.of();
        List<Worker> pair = new ArrayList<>();
        for (Entry entry : idle.subList(0, 2)) {
            entry.state = State.WARMING;
            entry.warmUps = Math.min(entry.warmUps + 1, warmUps);
            pair.add(entry.worker);
        }
        return pair;
    }

    synchronized int warmUps(Worker worker) {
        Entry entry = entries.get(worker.id);
        return entry == null ? 0 : entry.warmUps;
    }

    synchronized String status(int warmUps) {
        StringBuilder text = new StringBuilder("worker      pid  state     jobs  warm  folder and options\n");
        for (Entry entry : entries.values()) {
            text.append("%6d %8d  %-8s %5d  %3d%%  %s\n"
                    .formatted(
                            entry.worker.id,
                            entry.worker.pid(),
                            entry.state.name().toLowerCase(Locale.ROOT),
                            entry.jobs,
                            100 * entry.warmUps / warmUps,
                            entry.worker.kind.describe()));
        }
        for (String line : retirements) text.append("retired ").append(line).append('\n');
        return text.toString();
    }

    /// Dismisses every worker, and kills those that do not go in time.
    synchronized void close(Duration patience) throws InterruptedException {
        closed = true;
        for (Entry entry : entries.values()) dismiss(entry, "the daemon stopped");
        notifyAll();
        Monitors.awaitAtMost(this, patience, entries::isEmpty);
        for (Entry entry : entries.values()) {
            Process process = entry.worker.process();
            if (process != null) process.destroyForcibly().waitFor();
        }
    }
}
