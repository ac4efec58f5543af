package io.hocket.spawnd;

import io.hocket.control.ControlDriver;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/// A control driver that starts while the ranks' JVMs do. A rank that is ready first waits for it.
final class BackgroundDriver implements AutoCloseable {
    private final CompletableFuture<Optional<ControlDriver>> driver;

    BackgroundDriver(Path folder, Consumer<Throwable> onFailure) {
        driver = CompletableFuture.supplyAsync(
                () -> start(folder, onFailure),
                task -> Thread.ofPlatform().name("hocket-driver-start").daemon().start(task));
    }

    private static Optional<ControlDriver> start(Path folder, Consumer<Throwable> onFailure) {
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
    public void close() {
        driver.join().ifPresent(ControlDriver::close);
    }
}
