package io.hocket.bench;

import io.hocket.Hocket;
import io.hocket.spawnd.client.Installation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/// Times how quickly jobs start, by spawn and by the command. The rows are named after the peer's cases that they are
/// compared with, `spawn` and `hello`, followed by what sets them apart.
final class StartUp {
    static final int HELLO_RANKS = 4;

    private static final int MAX_RUNS = 7;

    private final PrivateDaemon daemon;
    private final int spawns;
    private final int runCount;
    private final Consumer<String> progress;
    private final List<Timing> timings = new ArrayList<>();

    StartUp(PrivateDaemon daemon, int spawns, Consumer<String> progress) {
        this.spawns = spawns;
        this.runCount = Math.min(MAX_RUNS, spawns);
        this.daemon = daemon;
        this.progress = progress;
    }

    List<Timing> measure() throws IOException, InterruptedException {
        add("hello_warm", HELLO_RANKS, medianCommandNanos(List.of()));
        firstMessages();
        daemon.succeed(
                command(List.of(), 1, SpawnRank.class, Integer.toString(spawns)),
                line -> Timing.parse(line).ifPresent(this::add));
        daemon.stop();
        add("hello_fresh", HELLO_RANKS, medianCommandNanos(List.of("--fresh")));
        return timings;
    }

    private double medianCommandNanos(List<String> options) throws IOException, InterruptedException {
        List<Double> runs = new ArrayList<>();
        for (int run = 0; run < runCount; run++) {
            Set<String> lines = new HashSet<>();
            long start = System.nanoTime();
            daemon.succeed(command(options, HELLO_RANKS, Hello.class), lines::add);
            runs.add((double) (System.nanoTime() - start));
            if (lines.size() != HELLO_RANKS) throw new IllegalStateException("the ranks said " + lines);
        }
        return median(runs);
    }

    private void firstMessages() throws IOException, InterruptedException {
        List<Double> first = new ArrayList<>();
        List<Double> later = new ArrayList<>();
        for (int run = 0; run < runCount; run++) {
            daemon.succeed(command(List.of(), 2, FirstMessages.class), line -> {
                String[] nanos = line.split(" ", -1);
                first.add(Double.valueOf(nanos[0]));
                later.add(Double.valueOf(nanos[1]));
            });
        }
        add("message_first_1000", 2, median(first));
        add("message_steady", 2, median(later));
    }

    private static List<String> command(List<String> options, int ranks, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(List.of("run", "-n", Integer.toString(ranks)));
        command.addAll(options);
        command.addAll(
                List.of("-cp", Installation.locationOf(main).orElseThrow().toString(), main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }

    static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    private void add(String name, int ranks, double nanoseconds) {
        add(Timing.of(name, 0, ranks, nanoseconds));
    }

    private void add(Timing timing) {
        timings.add(timing);
        progress.accept("hocket: " + timing.name() + " done");
    }

    /// The program whose whole command is timed.
    public static final class Hello {
        private Hello() {}

        public static void main(String[] arguments) {
            Hocket.run(world -> System.out.println("hello from rank " + world.rank()));
        }
    }
}
