package io.hocket.runtime.launch;

import io.hocket.ProcessName;
import io.hocket.control.Seat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/// Makes a JVM that nothing launched a world of one rank. Each join is a new job.
public final class SingletonLauncher implements Launcher {
    /// For `ServiceLoader`.
    public SingletonLauncher() {}

    @Override
    public String name() {
        return "singleton";
    }

    @Override
    public int priority() {
        return 0;
    }

    @Override
    public boolean isPresent() {
        return true;
    }

    @Override
    public Membership join() {
        return new Alone(new ProcessName(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE), 0));
    }

    /// Has no launcher to tell anything: a failure reaches the user as the exception itself.
    private record Alone(ProcessName name) implements Membership {
        @Override
        public int size() {
            return 1;
        }

        @Override
        public List<byte[]> exchange(byte[] mine) {
            return List.of(mine);
        }

        @Override
        public Optional<Seat> seat() {
            return Optional.empty();
        }

        @Override
        public void fail(Throwable cause) {}

        @Override
        public void leave() {}
    }
}
