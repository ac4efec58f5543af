package io.hocket.core.engine;

import io.hocket.core.inspect.StatusPage;
import io.hocket.core.inspect.Threads;
import io.hocket.core.inspect.Traffic;
import io.hocket.core.memory.Native;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/// The progress thread's chores, which leave the lock alone while the application runs: it watches for a death, keeps
/// the [StatusPage], and answers `hocket stack`.
///
/// Asking whether a process lives takes a system call, so each rank asks about one: the next of its world on this host.
/// It tells the others.
final class Lookout {
    private static final long WATCH_NANOS = 40_000_000;
    private static final int RANKS_AT_FULL_RATE = 64;
    private static final long PUBLISH_NANOS = 100_000_000;
    private static final long LONG_WAIT_NANOS = 100_000_000;

    /// How often [#look] wants a turn.
    final long periodNanos;

    private final Engine engine;
    private final long page;
    private final long startedNanos = System.nanoTime();
    private long watchedNanos = startedNanos;
    private long publishedNanos = startedNanos;
    private int distance = 1;
    private final long[] traffic = new long[Traffic.COUNTS];
    private final BiConsumer<Thread, Operation> findLongest = this::consider;
    private long longestSinceNanos;
    private String longest = "";
    private int shownWaiters;
    private String shownProgram = "";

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

    /// While the program keeps calling, this allocates nothing.
    private void publish(long now) {
        engine.peers.countTraffic(traffic);
        StatusPage.putTraffic(page, traffic);
        longestSinceNanos = now - LONG_WAIT_NANOS;
        longest = "";
        int waiters = engine.waiting.visitSleepers(findLongest);
        if (longest.isEmpty()) waiters = 0;
        if (waiters == 0 && shownWaiters == 0 && engine.program.equals(shownProgram)) return;
        shownWaiters = waiters;
        shownProgram = engine.program;
        StatusPage status = new StatusPage(
                engine.name,
                engine.worldPeers().size(),
                ProcessHandle.current().pid(),
                startedNanos,
                new Traffic(traffic[0], traffic[1], traffic[2], traffic[3]),
                waiters,
                longestSinceNanos,
                shownProgram,
                longest);
        Native.put(page + StatusPage.QUESTION_BYTES, status.toBytes());
    }

    private void consider(Thread waiter, Operation wait) {
        if (wait.isDone() || wait.parkedNanos - longestSinceNanos >= 0) return;
        longestSinceNanos = wait.parkedNanos;
        longest = wait.describeWait();
    }

    private void answer(long question) {
        Path file = Path.of("/proc/" + (question >>> Integer.SIZE) + "/fd/" + (int) question);
        try {
            // The asker's file is unnamed and empty; anything else means that the asker has gone.
            if ((Integer) Files.getAttribute(file, "unix:nlink") == 0 && Files.size(file) == 0) {
                List<Thread> sleepers = new ArrayList<>();
                engine.waiting.visitSleepers((thread, _) -> sleepers.add(thread));
                Files.writeString(file, new Threads(sleepers).dump(), StandardOpenOption.WRITE);
            }
        } catch (IOException askerGone) {
            // Nobody is left to tell.
        }
        Native.compareAndSetLong(page, question, 0);
    }
}
