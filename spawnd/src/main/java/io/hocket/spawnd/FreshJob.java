package io.hocket.spawnd;

import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/// Runs one job, and the jobs that it spawns, on new JVMs, under a daemon that lives in this process for that long.
public final class FreshJob {
    private final Installation installation;
    private final JobSpec job;
    private @Nullable Daemon daemon;
    private boolean cancelled;

    public FreshJob(Installation installation, JobSpec job) {
        this.installation = installation;
        this.job = job;
    }

    /// Runs the job to its end. Call it once.
    public Outcome run(OutputStream out, OutputStream err) throws IOException, InterruptedException {
        try (Daemon own = new Daemon(
                installation, null, job.size() + Daemons.MAX_WORKERS.get().intValue())) {
            synchronized (this) {
                daemon = own;
                if (cancelled) cancel();
            }
            Supervisor supervisor = new Supervisor(job, _ -> {});
            return own.run(
                    supervisor,
                    job,
                    Terminal.of(out, err, job.merged(), failure -> supervisor.stop(Outcome.ofOutputFailure(failure))));
        }
    }

    /// Makes [#run] end the job, without a message. May be called by any thread.
    public synchronized void cancel() {
        cancelled = true;
        if (daemon != null) daemon.endJobs(Outcome.CANCELLED);
    }
}
