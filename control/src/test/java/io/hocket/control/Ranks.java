package io.hocket.control;

import io.hocket.ProcessName;
import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// A real driver for a test class, and jobs on it whose ranks are threads.
final class Ranks implements BeforeAllCallback, AfterAllCallback {
    interface Body {
        void run(ControlPlane plane, int rank) throws Exception;
    }

    private final Path folder = Path.of(System.getProperty("java.io.tmpdir"), "hocket-control-test-" + newJob());
    private final Map<Long, Integer> firstEndpoints = new ConcurrentHashMap<>();
    private final AtomicInteger endpointsUsed = new AtomicInteger();
    private final Queue<ControlClient> clients = new ConcurrentLinkedQueue<>();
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
        clients.forEach(ControlClient::close);
        driver.close();
    }

    Path folder() {
        return folder;
    }

    ControlPlane connect(long job, int rank, int size) {
        return ControlPlane.connect(seat(folder, job, rank, size), new ProcessName(job, rank), _ -> false);
    }

    /// Returns the seat of a new process. Each job has its own range of endpoints.
    Seat seat(Path driverFolder, long job, int rank, int size) {
        int first = firstEndpoints.computeIfAbsent(job, _ -> endpointsUsed.getAndAdd(size));
        ControlClient client = new ControlClient(driverFolder, first + rank, () -> {}, _ -> {});
        clients.add(client);
        return new Seat(client, IntStream.range(first, first + size).boxed().toList());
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
