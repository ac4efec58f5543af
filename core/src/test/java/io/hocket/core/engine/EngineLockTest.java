package io.hocket.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.HocketException;
import io.hocket.core.engine.EngineLock.Lease;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class EngineLockTest {
    private final EngineLock lock = new EngineLock();
    private long counter;

    @Test
    void excludesWhileLeasesAreGrantedAndRevoked() {
        EngineLock.enableLeases();
        int intrusions = 3000;
        CompletableFuture<Void> intruder = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < intrusions; i++) {
                Lease lease = i % 2 == 0 ? lock.lockInBackground() : lock.lock();
                long before = counter;
                for (int spin = 0; spin < 10; spin++) Thread.onSpinWait();
                counter = before + 1;
                lock.unlock(lease);
                LockSupport.parkNanos(20_000);
            }
        });
        long turns = 0;
        for (; !intruder.isDone(); turns++) {
            Lease lease = lock.lock();
            counter++;
            lock.unlock(lease);
        }
        intruder.join();
        assertThat(counter).isEqualTo(turns + intrusions);
    }

    @Test
    void refusesReentryWithOrWithoutALease() {
        EngineLock.enableLeases();
        for (int turn = 0; turn < 200; turn++) {
            Lease lease = lock.lock();
            assertThatThrownBy(lock::lock).isInstanceOf(HocketException.class).hasMessageContaining("must not call");
            lock.unlock(lease);
        }
    }
}
