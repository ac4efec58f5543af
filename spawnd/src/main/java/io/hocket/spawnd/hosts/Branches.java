package io.hocket.spawnd.hosts;

import io.hocket.core.Background;
import io.hocket.runtime.launch.Daemons;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/// The hosts below the launcher or below a daemon. They are cut into at most [Daemons#FAN_OUT] runs, and the first host
/// of each run starts the rest of it in the same way. A frame for many hosts crosses each trunk once.
public final class Branches implements AutoCloseable {
    /// Enough for a daemon to end ranks whose shutdown hooks take all the time that they may.
    private static final Duration TIME_TO_END = Duration.ofSeconds(5);

    private final List<Branch> branches = new ArrayList<>();

    /// Describes the hosts from `first` to `last`.
    ///
    /// @param up takes their frames, on several threads, and must not wait
    public Branches(Setup setup, int first, int last, Consumer<Frame> up) {
        int hosts = last - first + 1;
        int count = (int) Math.min(hosts, Daemons.FAN_OUT.get());
        byte[] bytes = setup.toBytes();
        for (int i = 0; i < count; i++) {
            branches.add(new Branch(setup, bytes, first + i * hosts / count, first + (i + 1) * hosts / count - 1, up));
        }
    }

    public void start() {
        for (Branch branch : branches) Background.start("hocket-branch", branch::run);
    }

    /// Sends a frame towards those of its hosts that are below. Never waits.
    public void send(Frame frame) {
        for (Branch branch : branches) branch.offer(frame);
    }

    /// Tells the daemons to end.
    public void finish() {
        branches.forEach(Branch::finish);
    }

    /// Ends the daemons, and waits for them.
    @Override
    public void close() {
        finish();
        long deadlineNanos = System.nanoTime() + TIME_TO_END.toNanos();
        try {
            for (Branch branch : branches) branch.awaitEnd(deadlineNanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
