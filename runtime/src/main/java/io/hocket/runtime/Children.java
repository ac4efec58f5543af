package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.core.Background;
import io.hocket.runtime.launch.Membership;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.client.Parents;
import io.hocket.spawnd.client.Program;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/// The jobs that this rank has asked the daemon for.
final class Children {
    private static final Executor READERS = Background.pool("hocket-children");

    private final Membership membership;
    private final Object connecting = new Object();
    private volatile @Nullable DaemonClient daemon;
    private int running;

    Children(Membership membership) {
        this.membership = membership;
    }

    /// Starts a job and connects to it. Collective; rank 0 asks for `programs`.
    Intercommunicator spawn(Communicator parents, Programs programs) {
        Child child = new Child();
        try {
            boolean mayBeRemote = membership.hasLauncherOfHosts()
                    || parents.job.wiring.transport().isApart();
            return Bridge.build(
                    parents,
                    0,
                    "spawn",
                    Bridge.Side.FIRST,
                    Bridge.Exchange.once(mayBeRemote, cards -> child.start(programs, cards)));
        } catch (RuntimeException failure) {
            child.cancel();
            throw failure;
        }
    }

    private DaemonClient daemon() throws IOException {
        synchronized (connecting) {
            DaemonClient known = daemon;
            if (known != null && !known.isLost()) return known;
            DaemonClient client = membership.connectToDaemon();
            daemon = client;
            READERS.execute(() -> {
                try (client) {
                    client.serveAll();
                }
            });
            return client;
        }
    }

    /// Waits until the children have ended, so that none is cut off when this process exits.
    void awaitAll() {
        boolean interrupted = false;
        synchronized (this) {
            try {
                while (running > 0) wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        abandon();
        if (interrupted) Thread.currentThread().interrupt();
    }

    /// Has the daemon end the children that still run.
    void abandon() {
        DaemonClient client = daemon;
        if (client != null) client.close();
    }

    private final class Child implements DaemonClient.Listener {
        private @Nullable DaemonClient client;
        private int number;
        private byte @Nullable [] cards;
        private @Nullable Outcome outcome;

        byte[] start(Programs programs, byte[] parentCards) throws IOException {
            byte[] job = new JobSpec(
                            programs.get(),
                            Input.EMPTY,
                            false,
                            new Parents(membership.name().job(), parentCards))
                    .toBytes();
            DaemonClient chosen = daemon();
            number = chosen.request(Note.Kind.SUBMIT, job, this);
            client = chosen;
            synchronized (Children.this) {
                running++;
                try {
                    while (cards == null && outcome == null) Children.this.wait();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new HocketException("the thread was interrupted", e);
                }
                if (cards != null) return cards;
                Outcome end = Objects.requireNonNull(outcome);
                throw new HocketException(
                        end.status() == 0
                                ? "the program ended without joining its job. It must call Hocket.run, Hocket.join or MPI.Init"
                                : end.message());
            }
        }

        void cancel() {
            if (client != null) client.cancel(number);
        }

        /// Only the children of a JVM that nothing launched send their output this way.
        @Override
        public void output(boolean error, byte[] bytes) {
            PrintStream stream = error ? System.err : System.out;
            stream.writeBytes(bytes);
            stream.flush();
        }

        @Override
        public void cards(byte[] theirs) {
            synchronized (Children.this) {
                cards = theirs;
                Children.this.notifyAll();
            }
        }

        @Override
        public void ended(Outcome end) {
            synchronized (Children.this) {
                outcome = end;
                if (--running <= 0 || cards == null) Children.this.notifyAll();
            }
        }
    }

    /// What to spawn.
    interface Programs {
        List<Program> get() throws IOException;
    }
}
