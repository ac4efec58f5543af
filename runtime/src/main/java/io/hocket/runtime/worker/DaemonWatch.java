package io.hocket.runtime.worker;

import io.hocket.control.ControlClient;
import io.hocket.core.Background;
import io.hocket.core.os.ProcessCalls;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/// Ends this process when its daemon has died without ending it, and meanwhile looks after the control client.
final class DaemonWatch {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration TIME_FOR_HOOKS = Duration.ofSeconds(2);
    private static final int HUNG_UP = 129;

    private DaemonWatch() {}

    static void start(int daemonPid, ControlClient control) {
        Background.start("hocket-daemon-watch", () -> {
            do {
                pause(CHECK_INTERVAL);
                control.keepUp();
            } while (ProcessCalls.parentId() == daemonPid);
            exit();
        });
    }

    private static void exit() {
        try {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
            Thread.ofPlatform().start(() -> System.exit(HUNG_UP));
            pause(TIME_FOR_HOOKS);
        } finally {
            Runtime.getRuntime().halt(HUNG_UP);
        }
    }

    private static void pause(Duration time) {
        LockSupport.parkNanos(time.toNanos());
        Thread.interrupted(); // A program that interrupts every thread must not make this one spin.
    }
}
