package io.hocket.spawnd;

import io.hocket.core.Background;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;

/// Runs tasks one at a time and in order, and has a thread only while there are some.
final class Serial implements Executor {
    private static final ExecutorService THREADS = Background.pool("hocket-serial");

    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

    @Override
    public synchronized void execute(Runnable task) {
        last = last.whenCompleteAsync((_, _) -> task.run(), THREADS);
    }

    /// Returns what is complete when the tasks so far have run.
    synchronized CompletableFuture<?> done() {
        return last;
    }
}
