package io.hocket.system.soak;

import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/// Runs jobs of [SoakRank] one after another, harms them, and counts what goes wrong. `src/test/soak` starts it.
///
/// The seed fixes each job's shape, traffic and harm, though not the instruction at which a signal lands.
public final class Soak {
    private static final List<String> FAULTS = List.of("wrong results", "hangs", "wrong endings", "leftovers");
    private static final Duration HANG = Duration.ofMinutes(2);

    private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(20);

    private enum Harm {
        NONE,
        KILL_RANK,
        KILL_AND_SURVIVE,
        KILL_LAUNCHER
    }

    private final Map<String, Long> counts = new LinkedHashMap<>();

    private Soak() {}

    public static void main(String[] args) throws Exception {
        long seconds = Long.parseLong(args[0]);
        long seed = args.length > 1 ? Long.parseLong(args[1]) : new Random().nextInt(1_000_000);
        System.out.println("soak for " + seconds + " s from seed " + seed);
        // A daemon that a job started would be its launcher's child, and be killed when that job is closed.
        Jobs.hocket("spawnd", "start", "-n", "1").run().assertSuccess();
        Soak soak = new Soak();
        FAULTS.forEach(fault -> soak.count(fault, 0));
        for (Instant end = Instant.now().plusSeconds(seconds); Instant.now().isBefore(end); ) soak.runJob(seed++);
        soak.checkNothingIsLeft();
        soak.counts.forEach((what, count) -> System.out.printf("%,12d %s%n", count, what));
        System.exit(FAULTS.stream().allMatch(fault -> soak.counts.get(fault) == 0) ? 0 : 1);
    }

    private void count(String what, long more) {
        counts.merge(what, more, Long::sum);
    }

    private void fault(String what, Object evidence) {
        count(what, 1);
        System.out.println(what + ": " + evidence);
    }

    private void runJob(long seed) throws InterruptedException {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        int size = random.nextInt(2, 6);
        Harm harm = Harm.values()[random.nextInt(Harm.values().length)];
        boolean fresh = random.nextInt(4) == 0;
        String transport = random.nextInt(4) == 0 ? "udp" : "auto";
        System.out.printf(
                "seed %d: %d ranks, %s, transport %s%s%n", seed, size, harm, transport, fresh ? ", fresh" : "");
        count("jobs", 1);
        try (RunningJob job = Jobs.of(size, SoakRank.class, "" + seed, "" + (harm == Harm.KILL_AND_SURVIVE))
                .options("-Xmx256m", "-Dhocket.transport=" + transport)
                .fresh(fresh)
                .timeout(HANG)
                .start()) {
            List<ProcessHandle> ranks = job.awaitLines("rank ", size).stream()
                    .sorted(Comparator.naturalOrder())
                    .map(line -> ProcessHandle.of(Long.parseLong(line.split(" ", 0)[3]))
                            .orElseThrow())
                    .toList();
            // However busy the machine, some jobs are in full flow before they are harmed.
            if (random.nextBoolean()) job.awaitLines(SoakRank.UNDER_WAY, 1);
            pauseSome(job, ranks, random);
            int killed = inflict(harm, job, ranks, random);
            JobResult result = job.await();
            job.awaitThat("the ranks to let go", () -> ranks.stream().noneMatch(Soak::holdsSharedMemory));
            judge(harm, result, size - killed);
        } catch (AssertionError stuck) {
            fault(String.valueOf(stuck.getMessage()).startsWith("timed out") ? "hangs" : "wrong endings", stuck);
        }
    }

    /// Some pauses outlast the search for a deadlock.
    private void pauseSome(RunningJob job, List<ProcessHandle> ranks, Random random) throws InterruptedException {
        for (int left = random.nextInt(3); left > 0; left--) {
            Thread.sleep(random.nextInt(1000));
            List<ProcessHandle> one = List.of(ranks.get(random.nextInt(ranks.size())));
            job.signal("STOP", one);
            Thread.sleep(random.nextInt(random.nextInt(8) == 0 ? 5000 : 500));
            job.signal("CONT", one);
            count("pauses", 1);
        }
        Thread.sleep(random.nextInt(2000));
    }

    /// Returns how many ranks it has killed.
    private int inflict(Harm harm, RunningJob job, List<ProcessHandle> ranks, Random random)
            throws InterruptedException {
        int killed = 0;
        if (harm == Harm.KILL_LAUNCHER) {
            job.descendants();
            job.launcher().destroyForcibly();
            count("launchers killed", 1);
        } else if (harm == Harm.KILL_RANK) {
            ranks.get(random.nextInt(ranks.size())).destroyForcibly();
            killed = 1;
        } else {
            // Rank 0 has the input that ends the job, so it stays.
            List<ProcessHandle> others = new ArrayList<>(ranks.subList(1, ranks.size()));
            for (;
                    harm == Harm.KILL_AND_SURVIVE && !others.isEmpty() && (killed == 0 || random.nextBoolean());
                    killed++) {
                ProcessHandle victim = others.remove(random.nextInt(others.size()));
                victim.destroyForcibly();
                job.awaitEndOf(List.of(victim));
                Thread.sleep(random.nextInt(40));
            }
            Thread.sleep(random.nextInt(500));
            job.endInput("stop");
        }
        count("ranks killed", killed);
        return killed;
    }

    private void judge(Harm harm, JobResult result, int survivors) {
        List<String[]> endings = result.lines().stream()
                .filter(line -> line.startsWith("done "))
                .map(line -> line.split(" ", 0))
                .toList();
        for (String[] ending : endings) {
            count("results checked in jobs that finished", Long.parseLong(ending[2]));
            count("spawns in jobs that finished", Long.parseLong(ending[3]));
        }
        boolean asExpected = switch (harm) {
            case KILL_LAUNCHER -> result.status() == 137;
            case KILL_RANK -> result.status() == 137 && result.stderr().contains("was killed by signal 9");
            case NONE, KILL_AND_SURVIVE ->
                result.status() == 0
                        && result.stderr().isEmpty()
                        && endings.size() == survivors
                        && endings.stream().allMatch(ending -> ending[1].equals("" + survivors));
        };
        if (result.stdout().contains(SoakRank.WRONG)) fault("wrong results", result);
        else if (result.stderr().contains("deadlock")) fault("hangs", result);
        else if (!asExpected) fault("wrong endings", result);
    }

    private static boolean holdsSharedMemory(ProcessHandle process) {
        try (Stream<String> mappings = Files.lines(Path.of("/proc/" + process.pid() + "/maps"))) {
            return process.isAlive() && mappings.anyMatch(line -> line.contains("/dev/shm/"));
        } catch (IOException | UncheckedIOException gone) {
            return false;
        }
    }

    /// What a killed launcher leaves goes with the next start, so there is one more.
    private void checkNothingIsLeft() throws IOException, InterruptedException {
        Jobs.of(2, SoakRank.class, "0", "false").fresh(true).stdin("stop").run().assertSuccess();
        Jobs.hocket("spawnd", "stop").run().assertSuccess();
        Instant deadline = Instant.now().plus(TIME_TO_CLEAN_UP);
        List<String> left = leftovers();
        for (; !left.isEmpty() && Instant.now().isBefore(deadline); left = leftovers()) Thread.sleep(500);
        left.forEach(leftover -> fault("leftovers", leftover));
    }

    /// Logs and the files that are only there to be locked stay on purpose, as does the empty folder of ports.
    private static List<String> leftovers() throws IOException {
        List<String> found = new ArrayList<>();
        ProcessHandle.allProcesses()
                .map(process -> "process " + process.pid() + ": " + commandLineOf(process))
                .filter(process -> process.contains(Jobs.TMP.toString()))
                .forEach(found::add);
        try (Stream<Path> files = Files.walk(Jobs.TMP)) {
            files.filter(file -> Jobs.TMP.relativize(file).getNameCount() > 1)
                    .map(file -> (Files.isDirectory(file) ? "folder " : "file ") + file)
                    .filter(file -> !file.matches(".*(\\.log|\\.lock|/ports|/ports/lock)"))
                    .forEach(found::add);
        } catch (UncheckedIOException beingDeleted) {
            found.add(String.valueOf(beingDeleted.getMessage()));
        }
        return found;
    }

    /// The JDK's view of a command line is cut off before the socket's path.
    private static String commandLineOf(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"), StandardCharsets.ISO_8859_1)
                    .replace('\0', ' ');
        } catch (IOException gone) {
            return "";
        }
    }
}
