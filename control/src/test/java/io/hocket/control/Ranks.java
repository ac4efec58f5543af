package io.hocket.control;

import io.hocket.ProcessName;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// A real driver for a test class, and jobs on it whose ranks are threads.
final class Ranks implements BeforeAllCallback, AfterAllCallback {
    interface Body {
        void run(ControlPlane plane, int rank) throws Exception;
    }

    private final Path folder = Path.of(System.getProperty("java.io.tmpdir"), "hocket-control-test-" + newJob());
    private ControlDriver driver;

    static long newJob() {
        return ThreadLocalRandom.current().nextLong();
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        driver = ControlDriver.start(folder);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        driver.close();
    }

    Path folder() {
        return folder;
    }

    ControlPlane connect(long job, int rank, int size) {
        return ControlPlane.connect(Optional.of(folder), new ProcessName(job, rank), size, () -> {});
    }

    /// Runs a job, and throws the first failure of any rank.
    void run(int size, Body body) throws Exception {
        long job = newJob();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            CompletionService<Void> ranks = new ExecutorCompletionService<>(threads);
            for (int i = 0; i < size; i++) {
                int rank = i;
                var _ = ranks.submit(() -> {
                    try (ControlPlane plane = connect(job, rank, size)) {
                        body.run(plane, rank);
                    }
                    return null;
                });
            }
            try {
                for (int i = 0; i < size; i++) ranks.take().get();
            } catch (ExecutionException e) {
                throw new AssertionError(e.getCause());
            } finally {
                threads.shutdownNow();
            }
        }
    }
}
