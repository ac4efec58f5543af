package io.hocket.spawnd;

import io.hocket.control.ControlDriver;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/// A control driver that starts while the ranks' JVMs do. A rank that is ready first waits for it.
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

    /// Does nothing after the first call.
    synchronized void start() {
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

    void expectWork() {
        driver.getNow(Optional.empty()).ifPresent(ControlDriver::expectWork);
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
