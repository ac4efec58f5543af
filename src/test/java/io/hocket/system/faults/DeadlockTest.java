package io.hocket.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.hocket.Comm;
import io.hocket.Intercomm;
import io.hocket.RankFailedException;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.Window;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/// Jobs in which every rank waits, and messages that nobody receives. The jobs of a test run side by side, since they
/// mostly sleep.
@Overlaps
class DeadlockTest {
    private static final String VERDICT = "deadlock: every rank waits, and no message is on its way";

    private static Jobs job(int ranks, String name) {
        return Scenario.job(ranks, DeadlockTest.class, name);
    }

    private static Span word() {
        return Span.of(new int[1]);
    }

    @Test
    void aDeadlockEndsTheJobWithEveryRanksWait() {
        try (RunningJob local = job(5, "everyKindOfWait").start();
                RunningJob remote = job(3, "twoOfThreeReceiveFirst")
                        .options("-Dhocket.transport=udp")
                        .start();
                RunningJob family = job(1, "parentAwaitsChild").start()) {
            JobResult result = local.await()
                    .assertFailure(
                            1,
                            VERDICT,
                            "rank 0: holding a message from rank 1 with tag 6, which does not match",
                            "rank 1: waiting to send 1048576 bytes to rank 2 with tag 8, at ",
                            "ranks 2-3: waiting in barrier, for rank 0, at ",
                            "rank 4: waiting to leave the job");
            assertThat(result.stderr())
                    .containsPattern(
                            "rank 0: waiting to receive from rank 1 with tag 7, at \\S+\\(DeadlockTest.java:\\d+\\)");
            remote.await()
                    .assertFailure(
                            1,
                            VERDICT,
                            "rank 1: waiting to receive from rank 2 with tag 0",
                            "rank 2: waiting to receive from rank 1 with tag 0");
            assertThat(family.await().assertFailure(1, VERDICT).stderr())
                    .containsPattern("rank 0: waiting for rank 1 \\(process \\S+\\) to close a communicator")
                    .containsPattern("rank 0 of job \\w+: waiting in a probe for any rank with any tag");
        }
    }

    static void everyKindOfWait(Comm world) throws InterruptedException {
        Span large = Span.of(new byte[1 << 20]);
        switch (world.rank()) {
            case 0 -> {
                Thread receiver = Thread.ofPlatform().unstarted(() -> world.receive(word(), 1, 7));
                receiver.setUncaughtExceptionHandler((_, failure) -> System.out.println("ended"));
                receiver.start();
                receiver.join(); // This thread cannot end the wait either.
            }
            case 1 -> {
                world.send(word(), 0, 6);
                world.send(large, 2, 8);
            }
            case 4 -> {
                var _ = world.startSend(large, 3, 9);
            }
            default -> world.barrier();
        }
    }

    static void twoOfThreeReceiveFirst(Comm world) {
        if (world.rank() > 0) world.receive(word(), 3 - world.rank(), 0);
    }

    static void parentAwaitsChild(Comm world) {
        Intercomm child = world.spawn(Scenario.launch(1, DeadlockTest.class, "childAwaitsItself"));
        child.close();
    }

    static void childAwaitsItself(Comm world) {
        world.probe(Comm.ANY_SOURCE, Comm.ANY_TAG);
    }

    @Test
    void ranksThatWaitForEachOthersLocksAreReported() {
        try (RunningJob local = job(2, "crossedLocks").start();
                RunningJob remote =
                        job(2, "crossedLocks").options("-Dhocket.transport=udp").start()) {
            for (RunningJob job : List.of(local, remote)) {
                job.await()
                        .assertFailure(
                                1,
                                VERDICT,
                                "rank 0: waiting for a window's lock at rank 1, at ",
                                "rank 1: waiting for a window's lock at rank 0, at ");
            }
        }
    }

    static void crossedLocks(Comm world) throws InterruptedException {
        Window window = world.allocateWindow(Type.INT, 1);
        // First a wait that ends, and is long enough for the waiter to sleep.
        if (world.rank() == 0) window.lock(0);
        world.barrier();
        if (world.rank() == 0) Thread.sleep(50);
        else window.lock(0);
        window.unlock(0);
        world.barrier();

        window.lock(world.rank());
        world.barrier();
        window.lock(1 - world.rank());
    }

    @Test
    void aJobThatCanGoOnIsNeverEnded() {
        try (RunningJob pool = job(2, "aPoolThreadSends").start();
                RunningJob virtual = job(2, "aVirtualThreadSends").start();
                RunningJob slow = job(1, "aChildWaitsWhileItsParentReads").start();
                RunningJob paused = job(2, "aReplyIsDue").start()) {
            List<ProcessHandle> replier = paused.awaitProcesses("ready ", 1);
            paused.signal("STOP", replier);
            paused.endInput("go");
            for (RunningJob job : List.of(pool, virtual)) {
                job.awaitThat("the warning", () -> job.stderr().contains("has other threads"));
                job.endInput("go");
                job.await()
                        .assertFailure(0, "possible deadlock", "ranks 0-1: waiting to receive from rank 0 with tag 0");
            }
            slow.endInput("go");
            slow.await().assertSuccess();
            paused.signal("CONT", replier);
            paused.await().assertSuccess();
        }
    }

    static void aPoolThreadSends(Comm world) {
        if (world.rank() == 0) {
            var _ = CompletableFuture.runAsync(() -> sendToAllAfterInput(world));
        }
        world.receive(word(), 0, 0);
    }

    static void aVirtualThreadSends(Comm world) {
        if (world.rank() == 0) Thread.startVirtualThread(() -> sendToAllAfterInput(world));
        world.receive(word(), 0, 0);
    }

    static void aChildWaitsWhileItsParentReads(Comm world) {
        try (Intercomm child = world.spawn(Scenario.launch(2, DeadlockTest.class, "childAwaitsParent"))) {
            awaitInput();
            child.barrier();
        }
    }

    static void childAwaitsParent(Comm world) {
        world.parent().orElseThrow().barrier();
    }

    static void aReplyIsDue(Comm world) {
        if (world.rank() == 0) {
            awaitInput();
            world.send(word(), 1, 0);
            world.receive(word(), 1, 0);
        } else {
            System.out.println("ready " + ProcessHandle.current().pid());
            world.receive(word(), 0, 0);
            world.send(word(), 0, 0);
        }
    }

    private static void sendToAllAfterInput(Comm world) {
        awaitInput();
        for (int rank = world.size() - 1; rank >= 0; rank--) world.send(word(), rank, 0);
    }

    static void awaitInput() {
        try {
            // Reading would keep a virtual thread on its carrier, where it looks as if it computed.
            while (System.in.available() == 0) LockSupport.parkNanos(10_000_000);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void messagesThatNobodyReceivedAreReported() {
        JobResult result = job(2, "leavesMessages").run().assertFailure(0);
        assertThat(result.stderr().lines())
                .containsExactlyInAnyOrder(
                        "hocket: rank 1 never received 2 messages from rank 0 (tag 3, 8 bytes)",
                        "hocket: rank 1 never received a message from rank 0 (tag 4, 4 bytes)",
                        "hocket: rank 1 never received a message from rank 0 (tag 5, 4 bytes)");
    }

    static void leavesMessages(Comm world) {
        try (Comm copy = world.duplicate()) {
            if (world.rank() == 0) copy.send(word(), 1, 4);
        }
        for (int i = 0; i < 2 && world.rank() == 0; i++) world.send(word(), 1, 3);
        world.barrier();
        if (world.rank() == 1) return;
        assertThatExceptionOfType(RankFailedException.class).isThrownBy(() -> world.receive(word(), 1, 0));
        world.send(word(), 1, 5); // To a rank that has left.
    }
}
