package io.hocket.runtime.launch;

import io.hocket.spawnd.client.SupervisorLink;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/// Ends this process when its supervisor has died without ending it.
final class OrphanWatch extends Thread {
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);
    private static final Duration TIME_FOR_HOOKS = Duration.ofSeconds(2);
    private static final int HUNG_UP = 129;

    private final SupervisorLink link;

    OrphanWatch(SupervisorLink link) {
        super("hocket-orphan-watch");
        this.link = link;
        setDaemon(true);
    }

    @Override
    public void run() {
        while (link.isSupervisorAlive()) pause(CHECK_INTERVAL);
        try {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
            Thread.ofPlatform().start(() -> System.exit(HUNG_UP));
            pause(TIME_FOR_HOOKS);
        } finally {
            Runtime.getRuntime().halt(HUNG_UP);
        }
    }

    private static void pause(Duration time) {
        Thread.interrupted(); // A program that interrupts every thread must not make this one spin.
        LockSupport.parkNanos(time.toNanos());
    }
}
