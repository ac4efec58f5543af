package io.hocket.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Hocket;
import io.hocket.Job;
import io.hocket.Span;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The launcher together with the runtime, on ranks that really talk.
class WholeJobTest {
    /// The last rank reads its argument as an order, while the others wait for it in a barrier.
    static final class LastRankActs {
        static void main(String[] arguments) {
            Hocket.run(world -> {
                world.barrier();
                if (world.rank() == world.size() - 1) {
                    if (arguments[0].equals("throw")) throw new IOException("boom");
                    Runtime.getRuntime().halt(Integer.parseInt(arguments[0]));
                }
                world.barrier();
            });
        }
    }

    static final class ThrowsWhileJoined {
        static void main() {
            try (Job job = Hocket.join()) {
                if (job.world().rank() == 1) throw new IllegalStateException("boom");
                job.world().receive(Span.of(new int[1]), 1, 0);
            }
        }
    }

    static final class WaitsForInput {
        static void main() {
            Hocket.run(world -> {
                world.barrier();
                System.out.println("ready " + ProcessHandle.current().pid());
                System.in.readAllBytes();
                world.barrier();
            });
        }
    }

    static final class JoinsTwice {
        static void main() {
            for (int i = 0; i < 2; i++) Hocket.run(world -> System.out.println(world.size()));
        }
    }

    @ParameterizedTest
    @CsvSource({"throw, 1, IOException: boom", "6, 6, exited with status 6", "0, 1, without leaving"})
    void onlyTheRootCauseIsShown(String order, int status, String message) {
        JobResult result = Jobs.run(4, LastRankActs.class, order);
        result.assertFailure(status, "hocket: ", "rank 3 (pid ", message);
        assertThat(result.stderr()).doesNotContain("RankFailedException");
    }

    @Test
    void aThrowThatClosesTheJobIsStillTheRootCause() {
        Jobs.run(2, ThrowsWhileJoined.class).assertFailure(1, "hocket: rank 1 (pid ", "boom");
    }

    @Test
    void onlyALoneJvmJoinsTwice() {
        Jobs.run(2, JoinsTwice.class).assertFailure(1, "joins only once");
        Jobs lone = Jobs.hocket("java", "-cp", Jobs.classPathOf(JoinsTwice.class), JoinsTwice.class.getName());
        assertThat(lone.run().assertSuccess().lines()).containsExactly("1", "1");
    }

    @ParameterizedTest
    @CsvSource({
        "success, false",
        "kill a rank, false",
        "terminate, false",
        "kill everything, false",
        "success, true",
        "kill everything, true"
    })
    void noPortIsBoundAndNoSharedMemoryIsLeft(String ending, boolean fresh) throws IOException {
        List<String> before = sharedMemoryFiles();
        Jobs command = Jobs.of(3, WaitsForInput.class).fresh(fresh);
        if (ending.equals("kill everything")) { // Other tests keep ranks on the shared daemon.
            command.env("HOCKET_TMP", Files.createTempDirectory(Jobs.TMP, "").toString());
        }
        try (RunningJob job = command.start()) {
            List<ProcessHandle> ranks = job.awaitProcesses("ready", 3);
            ProcessHandle daemon = ranks.getFirst().parent().orElseThrow(); // Under --fresh, the launcher.
            List<ProcessHandle> all = new ArrayList<>(ranks);
            all.addAll(List.of(daemon, job.launcher()));
            assertThat(socketsOf(daemon)).isNotEmpty();
            for (ProcessHandle rank : ranks) assertThat(socketsOf(rank)).isNotEmpty();
            // A warm launcher is a shell, which has no socket at all.
            for (ProcessHandle process : all) assertThat(socketsOf(process)).noneMatch(networkSockets()::contains);
            switch (ending) {
                case "success" -> job.endInput("");
                case "kill a rank" -> all.getFirst().destroyForcibly();
                case "terminate" -> job.launcher().destroy();
                default -> all.reversed().forEach(ProcessHandle::destroyForcibly);
            }
            assertThat(job.await().status() == 0).isEqualTo(ending.equals("success"));
            if (fresh || !ending.equals("success")) job.awaitEndOf(ranks);
        }
        assertThat(sharedMemoryFiles()).isSubsetOf(before);
    }

    private static List<String> sharedMemoryFiles() {
        return List.of(new File("/dev/shm").list());
    }

    private static List<String> socketsOf(ProcessHandle process) throws IOException {
        List<String> sockets = new ArrayList<>();
        for (File descriptor : new File("/proc/" + process.pid() + "/fd").listFiles()) {
            try {
                String target = Files.readSymbolicLink(descriptor.toPath()).toString();
                if (target.startsWith("socket:")) sockets.add(target);
            } catch (NoSuchFileException closedMeanwhile) {
                // A JVM opens and closes files of its own all the time.
            }
        }
        return sockets;
    }

    /// Returns the host's TCP and UDP sockets, as descriptors name them.
    private static List<String> networkSockets() throws IOException {
        List<String> sockets = new ArrayList<>();
        for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
            Path file = Path.of("/proc/net", table);
            if (Files.notExists(file)) continue;
            Files.readAllLines(file).stream()
                    .skip(1)
                    .forEach(row -> sockets.add("socket:[" + row.strip().split(" +", -1)[9] + "]"));
        }
        return sockets;
    }
}
