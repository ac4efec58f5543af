package io.hocket.spawnd;

import io.hocket.control.ControlDriver;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/// A control driver that starts when a rank first asks for it. The rank waits for it to appear.
final class BackgroundDriver implements AutoCloseable {
    private final Path folder;
    private final Consumer<Throwable> onFailure;
    private volatile CompletableFuture<Optional<ControlDriver>> driver =
            CompletableFuture.completedFuture(Optional.empty());
    private boolean started;

    BackgroundDriver(Path folder, Consumer<Throwable> onFailure) {
        this.folder = folder;
        this.onFailure = onFailure;
    }

    /// Starts the driver, or cuts its sleep short.
    synchronized void summon() {
        driver.getNow(Optional.empty()).ifPresent(ControlDriver::expectWork);
        if (started) return;
        started = true;
        driver = CompletableFuture.supplyAsync(
                this::launch,
                task -> Thread.ofPlatform().name("hocket-driver-start").daemon().start(task));
    }

    private Optional<ControlDriver> launch() {
        try {
            return Optional.of(ControlDriver.start(folder));
        } catch (Throwable failure) {
            onFailure.accept(failure);
            return Optional.empty();
        }
    }

    void closeClient(long clientId) {
        driver.join().ifPresent(running -> running.closeClient(clientId));
    }

    void rest() {
        driver.getNow(Optional.empty()).ifPresent(ControlDriver::rest);
    }

    @Override
    public synchronized void close() {
        started = true;
        driver.join().ifPresent(ControlDriver::close);
    }
}
