package io.hocket.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.HocketException;
import io.hocket.Modex;
import io.hocket.ProcessName;
import io.hocket.RankFailedException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ControlPlaneTest {
    @RegisterExtension
    static final Ranks RANKS = new Ranks();

    private static <T> FutureTask<T> start(Callable<T> body) {
        FutureTask<T> task = new FutureTask<>(body);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    private static ControlPlane connect(Path folder, long job, int rank, Runnable onSleep) {
        return ControlPlane.connect(RANKS.seat(folder, job, rank, 2), new ProcessName(job, rank), _ -> {
            onSleep.run();
            return false;
        });
    }

    /// Connects now, as a rank would in its first call.
    private static Seat listening(Seat seat) {
        seat.client().lend();
        return seat;
    }

    @Test
    void aRankWaitsForItsDriverWhoseFolderIsPrivateAndGoesOnClose(@TempDir Path temp) throws Exception {
        Path folder = temp.resolve("driver");

        FutureTask<byte[]> early = start(() -> {
            try (ControlPlane plane = connect(folder, 1, 1, () -> {})) {
                return plane.world().xcast(Tag.WIREUP, 0, null);
            }
        });
        assertThatThrownBy(() -> early.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        try (ControlDriver driver = ControlDriver.start(folder);
                ControlPlane plane = connect(folder, 1, 0, () -> {})) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                    .isEqualTo("rwx------");
            plane.world().xcast(Tag.WIREUP, 0, new byte[] {9});
            assertThat(early.get()).containsExactly(9);
            driver.close();
            assertThat(folder).doesNotExist();
            assertThatThrownBy(() -> plane.world().barrier(Tag.WIREUP))
                    .isInstanceOf(HocketException.class)
                    .hasMessageContaining("rank 0: the control plane failed");
        }
    }

    @Test
    void aStalledDestinationHoldsUpNoOtherJobAndLosesNothing() throws Exception {
        long job = Ranks.newJob();
        byte[] message = new byte[1_000_000];
        message[message.length - 1] = 5;
        CountDownLatch backPressured = new CountDownLatch(1);
        try (ControlPlane stalled = ControlPlane.connect(
                        listening(RANKS.seat(RANKS.folder(), job, 0, 2)), new ProcessName(job, 0), _ -> false);
                ControlPlane sender = connect(RANKS.folder(), job, 1, backPressured::countDown)) {
            FutureTask<byte[]> send = start(() -> sender.world().xcast(Tag.WIREUP, 1, message));
            backPressured.await();
            RANKS.run(
                    2,
                    (plane, _) -> assertThat(plane.world().xcast(Tag.WIREUP, 1, message))
                            .isEqualTo(message));
            assertThat(send).isNotDone();
            assertThat(stalled.world().xcast(Tag.WIREUP, 1, null)).isEqualTo(message);
            assertThat(send.get()).isEqualTo(message);
        }
    }

    @Test
    void aMessageOutlivesItsSender() throws Exception {
        long job = Ranks.newJob();
        try (Messenger receiver =
                new Messenger(listening(RANKS.seat(RANKS.folder(), job, 0, 2)), new ProcessName(job, 0), _ -> false)) {
            Seat seat = RANKS.seat(RANKS.folder(), job, 1, 2);
            new Messenger(seat, new ProcessName(job, 1), _ -> false)
                    .send(Tag.WIREUP, new int[] {0}, 3, false, new byte[] {7});
            seat.client().close();
            Thread.sleep(9000); // Two ticks of the driver's timer, which is when it removes a drained log.
            assertThat(receiver.receive(Tag.WIREUP, new int[] {1}, 3, false)[0]).containsExactly(7);
        }
    }

    @Test
    void aClientServesJobAfterJobAndDropsWhatAnEarlierOneLeft() {
        long job = Ranks.newJob();
        Seat first = listening(RANKS.seat(RANKS.folder(), job, 0, 2));
        Seat second = RANKS.seat(RANKS.folder(), job, 1, 2);
        for (byte round = 0; round < 3; round++) {
            try (Messenger receiver = new Messenger(first, new ProcessName(job + round, 0), _ -> false);
                    Messenger sender = new Messenger(second, new ProcessName(job + round, 1), _ -> false)) {
                sender.send(Tag.WIREUP, new int[] {0}, 3, false, new byte[] {round});
                assertThat(receiver.receive(Tag.WIREUP, new int[] {1}, 3, false)[0])
                        .containsExactly(round);
                sender.send(Tag.WIREUP, new int[] {0}, 3, false, new byte[] {99});
            }
            assertThat(second.client().keepUp()).isTrue();
        }
    }

    @Test
    void aRankThatHasLeftEndsAWaitAndTheGroupIsNotUsedAgain() {
        long job = Ranks.newJob();
        try (ControlPlane plane = ControlPlane.connect(
                RANKS.seat(RANKS.folder(), job, 0, 2), new ProcessName(job, 0), rank -> rank == 1)) {
            assertThatThrownBy(() -> plane.world().barrier(Tag.WIREUP))
                    .isInstanceOf(RankFailedException.class)
                    .hasMessageContaining("rank 1 has left");
            assertThatThrownBy(() -> plane.world().barrier(Tag.WIREUP)).hasMessageContaining("an earlier call");
        }
    }

    @Test
    void anInterruptEndsAWaitAndStaysSet() {
        Thread waiter = Thread.currentThread();
        try (ControlPlane plane = connect(RANKS.folder(), Ranks.newJob(), 1, waiter::interrupt)) {
            assertThatThrownBy(() -> plane.world().barrier(Tag.WIREUP))
                    .isInstanceOf(HocketException.class)
                    .hasMessageContaining("rank 1: interrupted");
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aLongWaitSleepsRefusesASecondCallAndEndsOnClose() throws Exception {
        AtomicInteger sleeps = new AtomicInteger();
        try (ControlPlane plane = connect(RANKS.folder(), Ranks.newJob(), 0, sleeps::incrementAndGet)) {
            FutureTask<?> wait = new FutureTask<>(() -> plane.world().barrier(Tag.WIREUP), null);
            Thread waiter = Thread.ofPlatform().daemon().start(wait);
            while (sleeps.get() == 0) Thread.sleep(10);
            Thread.sleep(500);
            long before = ManagementFactory.getThreadMXBean().getThreadCpuTime(waiter.threadId());
            Thread.sleep(1000);
            assertThat(ManagementFactory.getThreadMXBean().getThreadCpuTime(waiter.threadId()) - before)
                    .isLessThan(10_000_000);
            assertThatThrownBy(() -> plane.world().barrier(Tag.COMM_CID)).hasMessageContaining("another thread");
            plane.close();
            assertThatThrownBy(wait::get).hasMessageContaining("the control plane is closed");
        }
    }

    @Test
    void aLoneRankNeedsNoFlagAndLoadsNothingOfAeron() throws Exception {
        assertThat(runJvm("-verbose:class", "1"))
                .contains("ranks: 1", "io.hocket.control.WorldModex")
                .doesNotContain("io.hocket.shaded.");
    }

    @Test
    void aMissingFlagGivesOneMessage() throws Exception {
        assertThat(runJvm("-ea", "2").lines())
                .singleElement()
                .asString()
                .contains("--add-opens java.base/jdk.internal.misc=ALL-UNNAMED");
    }

    private static String runJvm(String flag, String size) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        Process process = new ProcessBuilder(
                        java,
                        flag,
                        "-cp",
                        classPath,
                        Rank.class.getName(),
                        size,
                        RANKS.folder().toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    static final class Rank {
        private Rank() {}

        public static void main(String[] args) {
            int size = Integer.parseInt(args[0]);
            Seat seat = new Seat(
                    new ControlClient(Path.of(args[1]), 0, () -> {}, _ -> {}),
                    IntStream.range(0, size).boxed().toList());
            try (ControlPlane plane = ControlPlane.connect(seat, new ProcessName(1, 0), _ -> false)) {
                Modex modex = plane.newModex();
                modex.set(new Modex.Key("a", "b", "c"), new byte[1]);
                modex.exchange();
                plane.group(1, new int[] {0}).barrier(Tag.COMM_CID);
                System.out.println("ranks: "
                        + plane.world().allGather(Tag.WIREUP, new byte[1]).size());
            } catch (HocketException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
