package io.hocket.spawnd;

import io.hocket.core.os.HostLoad;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.client.Program;
import io.hocket.warmup.WarmUp;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/// Gets workers' code compiled, by giving pairs of them jobs of [WarmUp] while no user's job runs. Those are real
/// jobs, so the path from `WORK` to `NEXT` is compiled too, and short ones, so a user's job hardly waits.
final class Trainer {
    static final int WARM_UPS = 100;

    private static final Duration QUIET = Duration.ofMillis(500);
    private static final Duration BUSY_HOST_PAUSE = Duration.ofMillis(100);
    private static final int MAX_PAUSES_FOR_COMPILERS = 30;
    private static final Duration POLL = Duration.ofMillis(10);

    private final Daemon daemon;

    /// Kinds of JVM in which the warm-up has failed, such as those with a tiny heap.
    private final Set<JvmKind> hopeless = ConcurrentHashMap.newKeySet();

    private final ReentrantLock training = new ReentrantLock(true);
    private volatile boolean stopped;

    Trainer(Daemon daemon) {
        this.daemon = daemon;
    }

    /// Trains for as long as there is a need and the host is quiet. Returns whether nothing was left to do.
    boolean trainWhileQuiet() throws InterruptedException {
        while (!stopped && daemon.quietTime().compareTo(QUIET) > 0) {
            List<JvmKind> cold = daemon.pool.coldKinds(WARM_UPS);
            Optional<JvmKind> kind = cold.stream()
                    .filter(candidate -> !hopeless.contains(candidate))
                    .findFirst();
            hopeless.retainAll(cold);
            if (kind.isEmpty()) {
                rest();
                return true;
            }
            if (HostLoad.hasIdleCores(2)) train(kind.get());
            else Thread.sleep(BUSY_HOST_PAUSE);
        }
        return false;
    }

    /// Starts and warms the workers that a job would need.
    Outcome prepare(JobSpec job) throws IOException, InterruptedException {
        for (Program program : job.programs()) {
            JvmKind kind = JvmKind.of(program, job.size(), true);
            if (!kind.isReusable()) return Outcome.failure("JVMs with those options are not reused");
            for (int missing = program.ranks() - daemon.pool.spares(kind); missing > 0; missing--)
                daemon.pool.startSpare(kind);
            while (!stopped
                    && daemon.pool.spares(kind) >= program.ranks()
                    && !hopeless.contains(kind)
                    && daemon.pool.coldKinds(WARM_UPS).contains(kind)) train(kind);
            awaitCompilers();
            if (hopeless.contains(kind) || daemon.pool.spares(kind) < program.ranks()) {
                return Outcome.failure("the daemon could not keep " + program.ranks()
                        + " warm workers. See its settings, its status and its log");
            }
        }
        return Outcome.SUCCESS;
    }

    /// The last warm-up job leaves work for the workers' compilers.
    private static void awaitCompilers() throws InterruptedException {
        for (int pauses = 0; pauses < MAX_PAUSES_FOR_COMPILERS && !HostLoad.hasIdleCores(2); pauses++)
            Thread.sleep(BUSY_HOST_PAUSE);
    }

    private void rest() {
        training.lock();
        try {
            daemon.restIfNoJobRuns();
        } finally {
            training.unlock();
        }
    }

    private void train(JvmKind kind) throws InterruptedException {
        training.lock();
        try {
            List<Worker> pair = daemon.pool.acquireForWarmUp(kind, WARM_UPS);
            if (pair.isEmpty()) {
                if (daemon.pool.spares(kind) == 1 && !daemon.pool.startSpare(kind)) hopeless.add(kind);
                Thread.sleep(POLL);
                return;
            }

            String round = Integer.toString(
                    Math.min(daemon.pool.warmUps(pair.getFirst()), daemon.pool.warmUps(pair.getLast())));
            Program program = new Program(
                    2, List.of(), List.of(), WarmUp.class.getName(), List.of(round, round), kind.environment(), "");
            JobSpec job = new JobSpec(List.of(program), Input.EMPTY, true, null);
            Supervisor supervisor = new Supervisor(job, _ -> {});
            Terminal terminal = daemon.log.terminal();
            Ranks ranks = new LocalRanks(daemon, Share.whole(supervisor.id, job), pair, terminal, true);
            if (supervisor.run(ranks, terminal).status() != 0) hopeless.add(kind);
        } finally {
            training.unlock();
        }
    }

    void stop() {
        stopped = true;
    }
}
