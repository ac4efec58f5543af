package io.hocket.core.engine;

import io.hocket.core.inspect.StatusPage;
import io.hocket.core.inspect.Threads;
import io.hocket.core.inspect.Traffic;
import io.hocket.core.memory.Native;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;

/// The progress thread's chores, which leave the lock alone while the application runs: it watches for a death, keeps
/// the [StatusPage], and answers `hocket stack`.
///
/// Asking whether a process lives takes a system call, so each rank asks about one: the next of its world on this host.
/// It tells the others.
final class Lookout {
    private static final long WATCH_NANOS = 40_000_000;
    private static final int RANKS_AT_FULL_RATE = 64;
    private static final long PUBLISH_NANOS = 100_000_000;

    /// How often [#look] wants a turn.
    final long periodNanos;

    private final Engine engine;
    private final long page;
    private final long startedNanos = System.nanoTime();
    private long watchedNanos = startedNanos;
    private long publishedNanos = startedNanos;
    private int distance = 1;

    /// @param page the address of the status page, or zero
    Lookout(Engine engine, long page, int localRanks) {
        this.engine = engine;
        this.page = page;
        this.periodNanos = WATCH_NANOS * Math.ceilDiv(Math.max(1, localRanks), RANKS_AT_FULL_RATE);
    }

    void look() {
        long now = System.nanoTime();
        if (now - watchedNanos < periodNanos / 2) return;
        watchedNanos = now;
        watchNeighbour();
        if (now - publishedNanos < PUBLISH_NANOS) return;
        publishedNanos = now;
        engine.noticeRecording();
        if (page == 0) return;
        publish(now);
        long question = Native.getLongAcquire(page);
        if (question != 0) answer(question);
    }

    private void watchNeighbour() {
        List<Peer> world = engine.worldPeers();
        for (; distance < world.size(); distance++) {
            Peer next = world.get((engine.worldRank() + distance) % world.size());
            if (next.remote || next.link.isClosed()) continue;
            if (!next.link.hasDied()) return;
            next.link.announceDeath();
            for (Peer peer : world) peer.link.wake();
        }
    }

    private void publish(long now) {
        Traffic traffic = engine.peers.trafficOfParted();
        for (Peer peer : engine.peers.snapshot()) traffic = traffic.plus(peer.traffic());
        Map<Thread, Waiting.Wait> waits = engine.waiting.describeWaits();
        Waiting.Wait longest = new Waiting.Wait(now, "");
        for (Waiting.Wait wait : waits.values()) {
            if (wait.sinceNanos() - longest.sinceNanos() < 0) longest = wait;
        }
        byte[] bytes = new StatusPage(
                        engine.name,
                        engine.worldPeers().size(),
                        ProcessHandle.current().pid(),
                        startedNanos,
                        traffic,
                        waits.size(),
                        longest.sinceNanos(),
                        engine.program,
                        longest.what())
                .toBytes();
        Native.put(page + StatusPage.QUESTION_BYTES, bytes);
    }

    private void answer(long question) {
        Path file = Path.of("/proc/" + (question >>> Integer.SIZE) + "/fd/" + (int) question);
        try {
            // The asker's file is unnamed and empty; anything else means that the asker has gone.
            if ((Integer) Files.getAttribute(file, "unix:nlink") == 0 && Files.size(file) == 0) {
                String stacks = new Threads(engine.waiting.describeWaits().keySet()).dump();
                Files.writeString(file, stacks, StandardOpenOption.WRITE);
            }
        } catch (IOException askerGone) {
            // Nobody is left to tell.
        }
        Native.compareAndSetLong(page, question, 0);
    }
}
