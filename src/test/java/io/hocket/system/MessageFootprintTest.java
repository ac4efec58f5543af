package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Shared memory grows with the pairs that talk. [CollectivesTest] has 64 ranks that all talk.
class MessageFootprintTest extends MessageChecks {
    /// Prints the inode and the used blocks of each shared-memory file that the given processes have open, or have
    /// mapped under a name that still exists. Used space alone would count other programs' files too.
    private static final String LIST_FILES = """
            for pid; do
              find /proc/$pid/fd -lname '/dev/shm/*' -o -lname '/memfd:*' 2>/dev/null
              awk '$6 ~ "^/dev/shm/" && NF == 6 { print $6 }' /proc/$pid/maps
            done | sort -u | xargs stat -L -c '%i %b %B'
            """;

    MessageFootprintTest() {
        super(16, "-Xmx48m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-DhangSeconds=300");
    }

    @Check
    void twoPairsTakeFarLessThanAll(Comm world) throws Exception {
        int rank = world.rank();
        if (rank < 4) exchange(world, rank ^ 1, rank ^ 1);
        long twoPairs = sharedBytes(world);
        exchangeWithAll(world);
        long allPairs = sharedBytes(world);
        if (rank != 0) return;

        assertThat(twoPairs).as("bytes with two pairs talking").isPositive().isLessThan(allPairs / 2);
    }

    static void exchangeWithAll(Comm world) {
        for (int step = 1; step < world.size(); step++) {
            exchange(world, (world.rank() + step) % world.size(), (world.rank() + world.size() - step) % world.size());
        }
    }

    private static void exchange(Comm world, int to, int from) {
        for (int count : List.of(1, 100, 20_000)) {
            long[] data = new long[count];
            world.sendReceive(Span.of(pattern(count, 64L * world.rank() + to)), to, 0, Span.of(data), from, 0);
            if (!Arrays.equals(data, pattern(count, 64L * from + world.rank())))
                throw new AssertionError("wrong data from " + from);
        }
    }

    /// Returns, on rank 0, the shared memory of the ranks and their launcher. The ranks meet on the control plane,
    /// because a barrier would make more pairs talk.
    private static long sharedBytes(Comm world) throws IOException, InterruptedException {
        world.job().modex().exchange();
        long bytes = 0;
        if (world.rank() == 0) {
            List<Long> pids = new ArrayList<>(
                    List.of(ProcessHandle.current().parent().orElseThrow().pid()));
            world.job().processes().world().forEach(process -> pids.add(process.pid()));
            Map<String, Long> bytesByInode = mappedExtents(pids);
            bytesByInode.putAll(usedBytes(pids));
            bytes = bytesByInode.values().stream().mapToLong(Long::longValue).sum();
        }
        world.job().modex().exchange();
        return bytes;
    }

    /// A file that is mapped, but has neither a name nor a descriptor, is counted in full.
    private static Map<String, Long> mappedExtents(List<Long> pids) throws IOException {
        Map<String, Long> extents = new HashMap<>();
        for (long pid : pids) {
            for (String line : Files.readAllLines(Path.of("/proc/" + pid + "/maps"))) {
                if (!line.contains(" /dev/shm/") && !line.contains(" /memfd:")) continue;
                String[] fields = line.split(" +", -1);
                String[] range = fields[0].split("-", -1);
                long end = Long.parseLong(fields[2], 16) + Long.parseLong(range[1], 16) - Long.parseLong(range[0], 16);
                extents.merge(fields[4], end, Math::max);
            }
        }
        return extents;
    }

    private static Map<String, Long> usedBytes(List<Long> pids) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("sh", "-c", LIST_FILES, "sh"));
        pids.forEach(pid -> command.add(pid.toString()));
        Process list = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Map<String, Long> used = new HashMap<>();
        for (String line : list.inputReader().readAllLines()) {
            String[] fields = line.split(" ", -1);
            used.put(fields[0], Long.parseLong(fields[1]) * Long.parseLong(fields[2]));
        }
        assertThat(list.waitFor()).isZero();
        return used;
    }
}
