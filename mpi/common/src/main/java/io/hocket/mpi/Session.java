package io.hocket.mpi;

import io.hocket.Hocket;
import io.hocket.HocketException;
import io.hocket.Job;
import io.hocket.ProcessInfo;
import io.hocket.RankFailedException;
import io.hocket.Request;
import io.hocket.Status;
import io.hocket.Type;
import io.hocket.core.Background;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import io.hocket.core.reduce.Folder;
import io.hocket.core.reduce.Operator;
import io.hocket.runtime.Extensions;
import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// A process's time in MPI, from its start to its end: the job, and what belongs to no one communicator.
public final class Session {
    public static final double TICK_SECONDS = 1e-9;

    private static final long EPOCH_NANOS = System.nanoTime();
    private static final int FIRST_SIGNAL_TAG = 1 << 30;
    private static final Executor HELPERS = Background.pool("hocket-mpi");

    private final Job job = Hocket.join();
    private final Endpoint world = new Endpoint(this, job.world());
    private final Endpoint self = new Endpoint(this, Extensions.self(job));
    private final ArrayDeque<Request> buffered = new ArrayDeque<>();
    private final AtomicInteger signals = new AtomicInteger();
    private @Nullable Folder folder;

    public Session() {
        if (!Extensions.isSupervised(job)) Dialect.adviseOnUncaughtErrors();
    }

    /// Returns seconds since some time in the past.
    public static double seconds() {
        return (System.nanoTime() - EPOCH_NANOS) * TICK_SECONDS;
    }

    public Job job() {
        return job;
    }

    public Endpoint world() {
        return world;
    }

    public Endpoint self() {
        return self;
    }

    public ProcessInfo process() {
        return job.processes().self();
    }

    /// Keeps track of a buffered send, and throws the failure of an earlier one.
    void remember(Request send) {
        synchronized (buffered) {
            buffered.add(send);
            while (!buffered.isEmpty() && Waits.pendingPart(buffered.peek()) == null)
                buffered.remove().await();
        }
    }

    /// Waits until every buffered message has left.
    public void awaitBuffered() {
        Request[] sends;
        synchronized (buffered) {
            sends = buffered.toArray(new Request[0]);
            buffered.clear();
        }
        Request.awaitAll(sends);
    }

    /// Sets `inOut` to `in` combined with it.
    synchronized void fold(Operator op, Memory in, Memory inOut) {
        if (folder == null) folder = new Folder();
        folder.fold(op, inOut.type(), in, 0, inOut, 0, inOut, 0, inOut.bytes());
    }

    /// Sees to the end of a request that the program has let go of.
    public void finishUnattended(Request request) {
        unattended(request::await);
    }

    /// Runs a task on another thread. Nobody is left to hear of its failure.
    static void unattended(Runnable task) {
        HELPERS.execute(() -> {
            try {
                task.run();
            } catch (HocketException unheard) {
                // A lost rank is reported by the launcher, and by any other call that needs it.
            }
        });
    }

    /// Runs a task that may wait for other ranks on another thread. A message to this rank itself marks its end, so
    /// that the request can be awaited together with any others.
    Request inBackground(Runnable task) {
        int tag = FIRST_SIGNAL_TAG + Math.floorMod(signals.getAndIncrement(), FIRST_SIGNAL_TAG);
        Memory nothing = Spans.scratch(Type.BYTE, 0);
        Request signal = self.side.startReceive(nothing, 0, tag);
        AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
        unattended(() -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                failure.set(e);
            }
            self.side.send(nothing, 0, tag);
        });
        return Composite.then(signal, false, _ -> {
            RuntimeException thrown = failure.get();
            if (thrown != null) throw thrown;
            return Status.EMPTY;
        });
    }

    /// Ends the whole job at once. No shutdown hook runs, because one might wait for other ranks.
    ///
    /// @param cause what went wrong, if the program did not ask for this itself
    public void abort(int status, String reason, @Nullable Throwable cause) {
        if (cause instanceof RankFailedException) {
            Extensions.fail(job, cause); // The launcher then blames the rank that was lost.
        } else {
            System.err.println("rank " + world.rank() + ": " + reason);
            if (cause != null) cause.printStackTrace();
        }
        System.out.flush();
        System.err.flush();
        Runtime.getRuntime().halt(status);
    }

    public void close() {
        job.close();
    }
}
