package io.hocket.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.Span;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import io.hocket.system.cluster.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/// A rank is stopped in the middle of its traffic, for `-Dpause.seconds`, and nothing is lost.
@Overlaps
class PauseTest {

    /// The default outlasts a search for a deadlock.
    private static final Duration PAUSE = Duration.ofSeconds(Long.getLong("pause.seconds", 3));

    private static Jobs job() {
        return Scenario.job(2, PauseTest.class, "talkUntilInput")
                .options("-Xmx128m", "-XX:TieredStopAtLevel=1")
                .timeout(PAUSE.plusSeconds(90));
    }

    @Test
    void aStoppedRankLosesNothingOnOneHostOrOnTwo() throws InterruptedException {
        try (TestCluster cluster = TestCluster.of(2);
                RunningJob local = job().start();
                RunningJob remote =
                        job().options(cluster.options(1)).fresh(true).start()) {
            List<ProcessHandle> near = local.awaitProcesses("ready ", 1);
            local.signal("STOP", near);
            // That rank's own process id is one of its host's.
            String farPid = remote.awaitLines("ready ", 1).getFirst().substring("ready ".length());
            signal(cluster, "STOP", farPid);
            Thread.sleep(PAUSE);
            local.signal("CONT", near);
            signal(cluster, "CONT", farPid);
            for (RunningJob job : List.of(local, remote)) job.endInput("stop");
            for (RunningJob job : List.of(local, remote)) {
                assertThat(job.await().assertSuccess().lines()).contains("0 done", "1 done");
            }
        }
    }

    private static void signal(TestCluster cluster, String name, String pid) {
        cluster.in(cluster.host(1), "sh", "-c", "kill -s " + name + " " + pid)
                .run()
                .assertSuccess();
    }

    /// The last rounds use the control plane again, whose driver must not have given the paused rank up.
    static void talkUntilInput(Comm world) throws IOException {
        long round = 0;
        useNewCommunicator(world, round++);
        if (world.rank() == 1)
            System.out.println("ready " + ProcessHandle.current().pid());
        while (world.allReduce(System.in.available(), Op.MAX) == 0) exchange(world, round++);
        useNewCommunicator(world, round);
        System.out.println(world.rank() + " done");
    }

    private static void useNewCommunicator(Comm world, long round) {
        try (Comm copy = world.duplicate()) {
            exchange(copy, round);
        }
    }

    private static void exchange(Comm comm, long round) {
        int other = 1 - comm.rank();
        for (int count : new int[] {1, 5_000, 100_000}) {
            long[] sent = new long[count];
            long[] received = new long[count];
            Arrays.setAll(sent, index -> round * count + index);
            comm.sendReceive(Span.of(sent), other, 0, Span.of(received), other, 0);
            assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
        }
    }
}
