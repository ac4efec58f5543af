package io.hocket.runtime.ports;

import io.hocket.HocketException;
import io.hocket.Port;
import io.hocket.PortName;
import io.hocket.ProcessInfo;
import io.hocket.runtime.launch.Membership;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/// A job's open ports.
public final class Ports {
    private static final long LONGEST_PAUSE_NANOS = 50_000_000;

    private final ProcessInfo self;
    private final Set<OpenPort> open = new HashSet<>();
    private final ClusterNames names;
    private boolean closed;

    public Ports(ProcessInfo self, Membership membership) {
        this.names = new ClusterNames(membership);
        this.self = self;
    }

    /// Opens a port, which also takes callers from other hosts if it is `onNetwork`.
    public synchronized Port open(boolean onNetwork) {
        if (closed) throw new HocketException("cannot open a port after leaving the job");
        try {
            PortFolder folder = PortFolder.find();
            folder.sweep();
            OpenPort port = new OpenPort(folder, names, self, onNetwork, this::forget);
            open.add(port);
            return port;
        } catch (IOException e) {
            throw new HocketException("cannot open a port: " + e.getMessage(), e);
        }
    }

    private synchronized void forget(OpenPort port) {
        open.remove(port);
    }

    public Optional<PortName> lookUp(String service, Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        try {
            PortFolder folder = PortFolder.find();
            for (long pauseNanos = 100_000; ; pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS)) {
                Optional<PortName> found = names.lookUp(service);
                if (found.isEmpty()) found = folder.lookUp(service);
                if (found.isPresent() || deadline.hasPassed()) return found;
                if (Thread.currentThread().isInterrupted())
                    throw new InterruptedIOException("the thread was interrupted");
                LockSupport.parkNanos(pauseNanos);
            }
        } catch (IOException e) {
            throw new HocketException("cannot look up \"" + service + "\": " + e.getMessage(), e);
        }
    }

    public void close() {
        List<OpenPort> closing;
        synchronized (this) {
            closed = true;
            closing = List.copyOf(open);
        }
        for (OpenPort port : closing) port.close();
        names.close();
    }
}
