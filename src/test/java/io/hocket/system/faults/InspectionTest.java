package io.hocket.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Span;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `hocket ps`, `hocket stack` and `--report`.
class InspectionTest {
    @Test
    void psAndStackShowWhatEachRankDoes() {
        try (RunningJob job = Scenario.job(4, InspectionTest.class, "threeWait").start()) {
            String id = job.awaitLines("job ", 1).getFirst().substring("job ".length());
            List<ProcessHandle> last = job.awaitProcesses("last ", 1);
            job.awaitThat("three waiters", () -> listingOf(id).split("has waited", 0).length == 4);
            job.signal("STOP", last);
            assertThat(listingOf(id))
                    .contains("Scenario, 4 of 4 ranks here")
                    .containsPattern("\n +0 +\\d+ +3 +3.0 KiB +0 +0 B  running")
                    .containsPattern(
                            "\n +1 +\\d+ +0 +0 B +3 +3.0 KiB  has waited \\S+ m?s to receive from rank 0 with tag 9")
                    .containsPattern("\n +3 +" + last.getFirst().pid() + " .* stopped");
            assertThat(Jobs.hocket("stack", id.substring(0, 8))
                            .run()
                            .assertSuccess()
                            .stdout())
                    .contains("rank 0: thread \"main\"", "ranks 1-2: thread \"main\"", "rank 3: stopped")
                    .containsOnlyOnce("DeadlockTest.awaitInput(DeadlockTest.java:")
                    .containsOnlyOnce("Messenger.receive(");
            job.signal("CONT", last);
            job.endInput("go");
            job.await().assertSuccess();
            Jobs.hocket("stack", id).run().assertFailure(1, "no job " + id + " is running on this host");
        }
    }

    private static String listingOf(String job) {
        return Stream.of(Jobs.hocket("ps").run().assertSuccess().stdout().split("(?m)^job ", 0))
                .filter(listing -> listing.startsWith(job))
                .findFirst()
                .orElse("");
    }

    static void threeWait(Comm world) {
        Span data = Span.of(new byte[1024]);
        for (int i = 0; i < 3; i++) {
            if (world.rank() == 0) world.send(data, 1, 0);
            if (world.rank() == 1) world.receive(data, 0, 0);
        }
        if (world.rank() == 3)
            System.out.println("last " + ProcessHandle.current().pid());
        if (world.rank() > 0) {
            world.receive(data, 0, 9);
            return;
        }
        System.out.println(
                "job " + Long.toHexString(world.group().members().getFirst().job()));
        DeadlockTest.awaitInput();
        for (int rank = 1; rank < world.size(); rank++) world.send(data, rank, 9);
    }

    @Test
    void aReportHasTheWaitsAndTheTraffic(@TempDir Path folder) throws IOException {
        Path page = folder.resolve("a run.html");
        Scenario.job(2, InspectionTest.class, "oneIsLate")
                .options("--report", page.toString())
                .run()
                .assertSuccess();
        assertThat(Files.readString(page))
                .contains("title='0 to 1: 2 messages, 2.0 MiB'")
                .containsPattern("InspectionTest.oneIsLate:\\d+</code><td>receive<td>")
                .containsPattern("<path class='receive' d='M")
                .contains("InspectionTest$Late.&lt;init>:")
                .doesNotContain("<script", "src=", "href=", "left no recording", "1 to 0:");
        try (Stream<Path> files = Files.list(folder.resolve("a run-jfr"))) {
            List<Path> recordings = files.toList();
            assertThat(recordings).hasSize(2);
            assertThat(RecordingFile.readAllEvents(recordings.getFirst()))
                    .anyMatch(event -> event.getEventType().getName().equals("io.hocket.Totals"));
        }
        Jobs.hocket("run", "--report", folder + "/missing/x.html", "Main").run().assertFailure(2, "--report is");
    }

    static void oneIsLate(Comm world) throws InterruptedException {
        Span data = Span.of(new byte[1 << 20]);
        world.barrier();
        for (int i = 0; i < 2 && world.rank() == 0; i++) {
            Thread.sleep(100);
            world.send(data, 1, 0);
        }
        if (world.rank() == 0) return;
        world.receive(data, 0, 0);
        var _ = new Late(world, data);
    }

    /// A constructor's name looks like a tag.
    private static final class Late {
        Late(Comm world, Span data) {
            world.receive(data, 0, 0);
        }
    }
}
