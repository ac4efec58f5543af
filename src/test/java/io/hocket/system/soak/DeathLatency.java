package io.hocket.system.soak;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.RankFailedException;
import io.hocket.Span;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;

/// Measures the time from the SIGKILL of a rank to the [RankFailedException] in each of three others, which sleep in a
/// call that depends on it. The process exits after the signal, so the time from its exit is shorter still.
/// `src/test/death-latency` starts this.
public final class DeathLatency {
    private static final int RANKS = 4;
    private static final int VICTIM = RANKS - 1;
    private static final double BOUND_MILLIS = 100;

    private enum Call {
        RECEIVE,
        SEND,
        COLLECTIVE
    }

    private DeathLatency() {}

    public static void main(String[] args) throws InterruptedException {
        int deaths = Integer.parseInt(args[0]);
        Jobs.hocket("spawnd", "start", "-n", "1").run().assertSuccess();
        System.out.println("call        outlives  median ms  longest ms");
        double longest = 0;
        for (boolean outlives : new boolean[] {false, true}) {
            for (Call call : Call.values()) {
                DoubleStream.Builder all = DoubleStream.builder();
                for (int death = 0; death < deaths; death++)
                    measure(call, outlives).forEach(all);
                double[] millis = all.build().sorted().toArray();
                System.out.printf(
                        "%-11s %-8s %10.1f %11.1f%n",
                        call, outlives, millis[millis.length / 2], millis[millis.length - 1]);
                longest = Math.max(longest, millis[millis.length - 1]);
            }
        }
        System.exit(longest <= BOUND_MILLIS ? 0 : 1);
    }

    /// On Linux, `System.nanoTime` is the same clock in all processes.
    private static DoubleStream measure(Call call, boolean outlives) throws InterruptedException {
        try (RunningJob job =
                Jobs.of(RANKS, Rank.class, call.name(), "" + outlives).start()) {
            ProcessHandle victim = job.awaitProcesses("victim ", 1).getFirst();
            Thread.sleep(new Random().nextInt(500, 700)); // The others fall asleep, and their checks drift apart.
            long killedNanos = System.nanoTime();
            victim.destroyForcibly();
            List<String> lines = job.awaitLines("threw ", RANKS - 1);
            job.await();
            return lines.stream().mapToDouble(line -> (Long.parseLong(line.split(" ", 0)[1]) - killedNanos) / 1e6);
        }
    }

    public static final class Rank {
        private Rank() {}

        public static void main(String[] args) {
            Hocket.run(world -> {
                if (Boolean.parseBoolean(args[1])) world.job().outliveFailures();
                world.barrier();
                if (world.rank() == VICTIM) {
                    System.out.println("victim " + ProcessHandle.current().pid());
                    Thread.sleep(Long.MAX_VALUE);
                }
                try {
                    dependOnVictim(world, Call.valueOf(args[0]));
                } catch (RankFailedException lost) {
                    long now = System.nanoTime();
                    System.out.println("threw " + now);
                }
            });
        }

        private static void dependOnVictim(Comm world, Call call) {
            Span large = Span.of(new byte[1 << 20]);
            switch (call) {
                case RECEIVE -> world.receive(large, VICTIM, 0);
                case SEND -> world.send(large, VICTIM, 0);
                case COLLECTIVE -> world.barrier();
            }
        }
    }
}
