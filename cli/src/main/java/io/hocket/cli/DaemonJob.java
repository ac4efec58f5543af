package io.hocket.cli;

import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/// Runs one job on the user's daemon, and writes its output.
final class DaemonJob implements DaemonClient.Listener {
    private final DaemonClient daemon;
    private final OutputStream out;
    private final OutputStream err;
    private volatile int number;
    private volatile boolean cancelled;
    private @Nullable Outcome outputFailure;
    private @Nullable Outcome outcome;

    DaemonJob(DaemonClient daemon, OutputStream out, OutputStream err) {
        this.daemon = daemon;
        this.out = out;
        this.err = err;
    }

    Outcome run(JobSpec job) throws IOException {
        number = daemon.request(Note.Kind.SUBMIT, job.toBytes(), this);
        if (cancelled) cancel();
        while (outcome == null) daemon.serve();
        return outputFailure != null ? outputFailure : outcome;
    }

    /// May be called by any thread.
    void cancel() {
        cancelled = true;
        daemon.cancel(number);
    }

    @Override
    public void output(boolean error, byte[] bytes) {
        try {
            if (outputFailure == null) (error ? err : out).write(bytes);
        } catch (IOException e) {
            outputFailure = Outcome.ofOutputFailure(e);
            cancel();
        }
    }

    @Override
    public void ended(Outcome end) {
        outcome = end;
    }
}
