package io.hocket.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Too little of something, too much of something, and what is left when everything is killed.
class ResourcesTest {
    private static final int MILLION = 1_000_000;

    private static Jobs job(int ranks, String name) {
        return Scenario.job(ranks, ResourcesTest.class, name);
    }

    private static String command(String name) {
        return "exec %s run --fresh -n 2 -cp %s %s %s %s"
                .formatted(
                        Jobs.SCRIPT,
                        Jobs.classPathOf(Scenario.class),
                        Scenario.class.getName(),
                        ResourcesTest.class.getName(),
                        name);
    }

    @Test
    void aFullHeapNamesTheOptionOnce() {
        job(2, "fillsHeap")
                .options("-Xmx32m")
                .run()
                .assertFailure(1, "OutOfMemoryError: Java heap space", "Raise -Xmx");
    }

    static void fillsHeap(Comm world) {
        world.broadcast(Span.of(new long[32 << 20]), 0);
    }

    @Test
    void tooFewDescriptorsNameTheLimitOnce() {
        Jobs.command("bash", "-c", "ulimit -n 200; " + command("usesUpDescriptors"))
                .run()
                .assertFailure(1, "may have 200 files open", "ulimit -n");
    }

    static void usesUpDescriptors(Comm world) throws IOException {
        world.barrier();
        List<FileInputStream> open = new ArrayList<>();
        while (open.size() < 1000) open.add(new FileInputStream("/dev/null"));
    }

    @Test
    void aSmallDevShmNamesTheNeedAndTheSettingOnce() {
        String run = "mount -t tmpfs -o size=1m tmpfs /dev/shm && " + command("allocates");
        Jobs.command("unshare", "-cm", "--keep-caps", "bash", "-c", run)
                .run()
                .assertFailure(1, "cannot reserve 4194304 bytes", "Make room there, or set hocket.");
    }

    static void allocates(Comm world) {
        world.allocate(Type.BYTE, 4 << 20).close();
    }

    @Test
    void aMillionStartedSendsAreReceivedLastFirstWithinTheBudget() {
        job(2, "lastOfAMillionFirst")
                .options("-Xmx640m", "-XX:+UseSerialGC")
                .run()
                .assertSuccess();
    }

    static void lastOfAMillionFirst(Comm world) {
        long[] data = new long[world.rank() == 1 ? MILLION : 1];
        if (world.rank() == 1) {
            Arrays.setAll(data, i -> i);
            Request[] sends = new Request[MILLION];
            Arrays.setAll(sends, i -> world.startSend(Span.of(data).slice(i, 1), 0, i));
            Request.awaitAll(sends);
            return;
        }
        world.receive(Span.of(data), 1, MILLION - 1);
        assertThat(data[0]).isEqualTo(MILLION - 1);
        assertThat(world.probe(1, MILLION - 2).count()).isOne();
        System.gc(); // All have come, and have been indexed.
        assertThat(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20)
                .as("MiB on the receiver's heap")
                .isLessThan(120);
        // A ninth at a time, because each held-back message takes a round trip.
        long[] part = new long[(MILLION - 1) / 9];
        Request[] receives = new Request[part.length];
        for (int end = MILLION - 2; end > 0; end -= part.length) {
            int last = end;
            Arrays.setAll(receives, i -> world.startReceive(Span.of(part).slice(i, 1), 1, last - i));
            Request.awaitAll(receives);
            assertThat(part)
                    .isEqualTo(
                            LongStream.range(0, part.length).map(i -> last - i).toArray());
        }
    }

    @Test
    void startedSendsPastTheLimitEndTheJobWithTheSettingsName() {
        JobResult result = job(2, "startsTooManySends")
                .options("-Dhocket.unexpected.sends=1000")
                .run()
                .assertFailure(1, "rank 0: more than 1000 started sends wait", "raise hocket.unexpected.sends");
        assertThat(result.lines()).containsExactly("1000 received", "1000 received");
    }

    static void startsTooManySends(Comm world) {
        Span word = Span.of(new int[1]);
        for (int count : new int[] {1000, 1000, 1001}) {
            if (world.rank() == 1) {
                Request[] sends = new Request[count];
                Arrays.setAll(sends, tag -> world.startSendSynchronous(word, 0, tag));
                Request.awaitAll(sends);
                continue;
            }
            world.probe(1, count - 1);
            for (int tag = count - 1; tag >= 0; tag--) world.receive(word, 1, tag);
            System.out.println(count + " received");
        }
    }

    @Test
    void killingEverythingLeavesNothingAfterTheNextStart(@TempDir Path tmp) throws IOException {
        List<Path> before;
        try (RunningJob job =
                job(2, "sleeps").fresh(true).env("HOCKET_TMP", tmp.toString()).start()) {
            List<ProcessHandle> all = new ArrayList<>(job.awaitProcesses("ready ", 2));
            all.add(job.launcher());
            job.signal("STOP", all);
            job.signal("KILL", all);
            job.awaitEndOf(all);
            before = below(tmp);
        }
        assertThat(before).isNotEmpty();
        job(1, "nothing").fresh(true).env("HOCKET_TMP", tmp.toString()).run().assertSuccess();
        assertThat(below(tmp)).isEmpty();
    }

    private static List<Path> below(Path tmp) throws IOException {
        try (Stream<Path> files = Files.walk(tmp)) {
            return files.filter(file -> tmp.relativize(file).getNameCount() > 1).toList();
        }
    }

    static void sleeps(Comm world) throws InterruptedException {
        world.barrier();
        System.out.println("ready " + ProcessHandle.current().pid());
        Thread.sleep(Long.MAX_VALUE);
    }

    static void nothing(Comm world) {}
}
