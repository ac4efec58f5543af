package io.hocket.system.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.ProcessInfo;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/// Many spawns in a row leave the parent, the daemon and the workers as they were. `-Dspawns=N` sets how many.
class LeakTest {
    /// In a short run, the optimising compiler would take more time than the spawns.
    private static final String COMPILERS = "-XX:TieredStopAtLevel=" + (Integer.getInteger("spawns") == null ? 1 : 4);

    @Test
    void spawnsLeaveNothingBehind() {
        int spawns = Integer.getInteger("spawns", 600);
        JobResult result = Jobs.of(1, Spawns.class, "" + spawns)
                .options(Footprint.JVM_OPTION, COMPILERS, "-Dcompilers=" + COMPILERS)
                .timeout(Duration.ofSeconds(90 + spawns / 10))
                .run();
        System.out.print(result.stdout());
        assertThat(result.assertSuccess().stdout()).contains("parent", "daemon", "worker", "/dev/shm");
    }

    /// A job of one rank that measures after a third of its spawns, and after all. Since it runs all the while, the
    /// daemon gives the workers no jobs of its own.
    public static final class Spawns {
        /// The JIT's profiles grow for a long time, and the pool may gain a pair of workers.
        private static final Footprint SLACK = new Footprint(1536, 1536, 16, 24, 24);

        private static final long SHARED_SLACK_KIB = 8192;

        private Spawns() {}

        public static void main(String[] args) {
            int spawns = Integer.parseInt(args[0]);
            Hocket.run(world -> {
                Set<Long> workers = spawn(world, spawns / 3);
                Map<String, Footprint> before = measure(workers);
                long sharedBefore = sharedKiB();
                spawn(world, spawns - spawns / 3);
                Map<String, Footprint> after = measure(workers);
                long sharedAfter = sharedKiB();
                before.forEach((who, early) -> System.out.println(who + ": " + early + " -> " + after.get(who)));
                System.out.println("/dev/shm: " + sharedBefore + " KiB -> " + sharedAfter + " KiB");
                before.forEach((who, early) -> assertFlat(who, early, after.get(who)));
                assertThat(sharedAfter).isLessThan(sharedBefore + SHARED_SLACK_KIB);
            });
        }

        /// Returns the process ids of the workers.
        private static Set<Long> spawn(Comm world, int count) {
            Launch launch =
                    Launch.of(Meets.class).ranks(2).jvmOptions(Footprint.JVM_OPTION, System.getProperty("compilers"));
            Set<Long> workers = new HashSet<>();
            long start = System.nanoTime();
            for (int i = 0; i < count; i++) {
                try (Intercomm children = world.spawn(launch)) {
                    for (ProcessInfo process : world.job().processes().all()) workers.add(process.pid());
                    children.barrier();
                }
            }
            workers.remove(ProcessHandle.current().pid());
            System.out.println(count + " spawns in " + (System.nanoTime() - start) / 1_000_000 + " ms on " + workers);
            assertThat(workers).as("a worker that is replaced hides its leaks").hasSizeLessThanOrEqualTo(12);
            return workers;
        }

        private static Map<String, Footprint> measure(Set<Long> workers) {
            ProcessHandle self = ProcessHandle.current();
            Map<String, Footprint> all = new TreeMap<>();
            all.put("parent", Footprint.of(self.pid()));
            all.put("daemon", Footprint.of(self.parent().orElseThrow().pid()));
            for (long pid : workers) all.put("worker " + pid, Footprint.of(pid));
            return all;
        }

        private static long sharedKiB() throws IOException {
            var store = Files.getFileStore(Path.of("/dev/shm"));
            return (store.getTotalSpace() - store.getUnallocatedSpace()) / 1024;
        }

        private static void assertFlat(String who, Footprint early, Footprint late) {
            assertThat(late.heapKiB()).as("%s: heap", who).isLessThan(early.heapKiB() + SLACK.heapKiB());
            assertThat(late.metaspaceKiB())
                    .as("%s: metaspace", who)
                    .isLessThan(early.metaspaceKiB() + SLACK.metaspaceKiB());
            assertThat(late.threads()).as("%s: threads", who).isLessThan(early.threads() + SLACK.threads());
            assertThat(late.descriptors())
                    .as("%s: descriptors", who)
                    .isLessThan(early.descriptors() + SLACK.descriptors());
            assertThat(late.sharedMappings())
                    .as("%s: mappings", who)
                    .isLessThan(early.sharedMappings() + SLACK.sharedMappings());
        }
    }

    public static final class Meets {
        private Meets() {}

        public static void main(String[] args) {
            Hocket.run(world -> world.parent().orElseThrow().barrier());
        }
    }
}
