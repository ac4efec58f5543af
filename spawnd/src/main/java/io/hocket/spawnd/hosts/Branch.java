package io.hocket.spawnd.hosts;

import io.hocket.core.Background;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Note;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The launch agent and the [Trunk] that lead to one host's daemon, and through it to a run of hosts after it.
final class Branch {
    /// For a JVM on a busy host, whose files may be on a slow server.
    private static final long SECONDS_TO_START = 60;

    private static final Duration TIME_TO_EXPLAIN = Duration.ofSeconds(1);
    private static final int KEPT_CHARS = 2000;

    private final Setup setup;
    private final int first;
    private final int last;
    private final Consumer<Frame> up;
    private final Trunk trunk = new Trunk();
    /// The end of what the agent and the host have printed, which says why they failed.
    private final StringBuilder said = new StringBuilder();

    private final AtomicBoolean lost = new AtomicBoolean();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Set<ProcessHandle> killed = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Process agent;
    private volatile boolean greeted;
    private volatile boolean finishing;

    /// @param up takes the hosts' frames, and a [Frame.Kind#LOST] if they end before they are told to
    Branch(Setup setup, byte[] setupBytes, int first, int last, Consumer<Frame> up) {
        this.setup = setup;
        this.first = first;
        this.last = last;
        this.up = up;
        trunk.send(new Frame(Frame.Kind.SETUP, first, last, 0, setupBytes));
    }

    void offer(Frame frame) {
        if (frame.first() <= last && frame.last() >= first && !lost.get()) trunk.send(frame);
    }

    /// Runs the agent to its end.
    void run() {
        try {
            Process process = setup.agent().start(name());
            agent = process;
            if (lost.get()) kill();
            Thread errors = Background.start("hocket-agent-errors", () -> keepErrors(process));
            if (awaitDaemon(process)) {
                greeted = true;
                forgetLogin();
                trunk.serve(
                        process.getInputStream(),
                        process.getOutputStream(),
                        up,
                        () -> lose("it has been silent for " + Daemons.SILENCE_SECONDS.get() + " s ("
                                + Daemons.SILENCE_SECONDS.name() + ")"));
            }
            boolean exited = process.waitFor(TIME_TO_EXPLAIN);
            if (!finishing) errors.join(TIME_TO_EXPLAIN);
            lose((greeted ? "its daemon or the connection ended" : "the launch agent ended")
                    + (exited ? " with status " + process.exitValue() : ""));
        } catch (IOException | InterruptedException | RuntimeException e) {
            lose(e.toString());
        } finally {
            trunk.finish();
            ended.countDown();
        }
    }

    private boolean awaitDaemon(Process process) throws IOException {
        long seconds = setup.agent().secondsToReach();
        try (Watchdog _ = new Watchdog(
                seconds,
                () -> lose("it did not answer within " + seconds + " s (" + Daemons.REACH_SECONDS.name() + ")"))) {
            try {
                process.getOutputStream().write(setup.script().getBytes(Environment.NATIVE));
                process.getOutputStream().flush();
            } catch (IOException agentEnded) {
                return false;
            }
            if (skipTo(process.getInputStream(), Setup.REACHED).isEmpty()) return false;
        }
        try (Watchdog _ = new Watchdog(
                SECONDS_TO_START, () -> lose("its daemon did not start within " + SECONDS_TO_START + " s"))) {
            Optional<String> version = skipTo(process.getInputStream(), Trunk.GREETING);
            if (version.isPresent() && !version.get().equals(Integer.toString(Note.VERSION))) {
                lose("it has another version of Hocket, or the launch agent does not pass bytes unchanged");
                return false;
            }
            return version.isPresent();
        }
    }

    /// Reads up to the end of a line that holds `marker`, and returns what follows the marker there.
    private Optional<String> skipTo(InputStream in, String marker) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next; (next = in.read()) >= 0; ) {
            if (next != '\n') {
                keep(line, Character.toString(next));
                continue;
            }
            int at = line.indexOf(marker);
            if (at >= 0) return Optional.of(line.substring(at + marker.length()));
            if (!line.isEmpty()) keep(said, line + "\n");
            line.setLength(0);
        }
        return Optional.empty();
    }

    private void keepErrors(Process process) {
        char[] piece = new char[KEPT_CHARS];
        try (Reader errors = process.errorReader()) {
            for (int count; (count = errors.read(piece)) >= 0; ) {
                String text = new String(piece, 0, count);
                if (Daemons.TRACE.get() != 0) System.err.print(text);
                else keep(said, text);
            }
        } catch (IOException killed) {
            // There is no more to hear.
        }
    }

    private synchronized void keep(StringBuilder text, String more) {
        text.append(more);
        if (text.length() > 2 * KEPT_CHARS) text.delete(0, text.length() - KEPT_CHARS);
    }

    private synchronized void forgetLogin() {
        said.setLength(0);
    }

    private synchronized String explanation() {
        String text = said.toString().replace("\r", "").strip();
        return text.isEmpty() ? "" : ":\n" + text.indent(4);
    }

    private void lose(String why) {
        if (lost.getAndSet(true)) return;
        String what = greeted ? "lost the host " : "cannot start on the host ";
        if (!finishing)
            up.accept(Frame.lost(
                    first, last, what + name() + ": " + why + explanation().stripTrailing()));
        kill();
    }

    /// Lets the daemon end, as it does when its input has.
    void finish() {
        finishing = true;
        if (greeted) trunk.finish();
        else lose("it is no longer needed");
    }

    void awaitEnd(long deadlineNanos) throws InterruptedException {
        boolean inTime = ended.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        if (!inTime) kill();
        killed.forEach(ProcessHandle::destroyForcibly);
    }

    /// SIGTERM comes first, because an srun that is killed outright leaves its step running.
    private void kill() {
        Process process = agent;
        if (process == null || !process.isAlive()) return;
        killed.add(process.toHandle());
        killed.addAll(process.descendants().toList());
        killed.forEach(ProcessHandle::destroy);
    }

    private String name() {
        return setup.hosts().get(first);
    }
}
