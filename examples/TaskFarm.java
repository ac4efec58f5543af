import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Op;
import io.hocket.ProcessName;
import io.hocket.RankFailedException;
import io.hocket.Span;
import java.util.stream.LongStream;
import org.jspecify.annotations.NullMarked;

/// Counts primes with a farm of parallel jobs. Each rank takes its share of the tasks, and spawns a job of two ranks
/// for each. Shows spawn, collectives between two groups, and running a task again when its job has died.
///
///     hocket run -n 2 examples/TaskFarm.java [TASKS [VICTIM]]
///
/// To have something to survive, the farm kills a process of the task numbered VICTIM, once. With -1 it kills none.
@NullMarked
public class TaskFarm {
    private static final long NUMBERS_PER_TASK = 100_000;
    private static final int MAX_ATTEMPTS = 3;

    public static void main(String[] args) {
        int tasks = args.length > 0 ? Integer.parseInt(args[0]) : 10;
        int victim = args.length > 1 ? Integer.parseInt(args[1]) : 3;
        Hocket.run(world -> {
            long primes = 0;
            // Spawning is collective, so a rank that spawns by itself needs a communicator of its own.
            try (Comm farmer = world.split(world.rank(), 0)) {
                for (int task = world.rank(); task < tasks; task += world.size()) {
                    primes += runUntilDone(farmer, task, task == victim);
                }
            }
            primes = world.allReduce(primes, Op.SUM);
            if (world.rank() == 0) System.out.println(primes + " primes below " + tasks * NUMBERS_PER_TASK);
        });
    }

    private static long runUntilDone(Comm farmer, int task, boolean victim) {
        for (int attempt = 1; ; attempt++) {
            try (Intercomm job = farmer.spawn(Launch.of(Task.class).ranks(2))) {
                if (victim && attempt == 1)
                    kill(farmer, job.remoteGroup().members().getLast());
                long[] primes = {0};
                job.broadcast(Span.of(new long[] {task * NUMBERS_PER_TASK}), Intercomm.ROOT);
                job.reduce(null, Span.of(primes), Op.SUM, Intercomm.ROOT);
                return primes[0];
            } catch (RankFailedException lost) {
                if (attempt == MAX_ATTEMPTS) throw lost;
                System.out.println("task " + task + " lost its job, and runs again");
            }
        }
    }

    private static void kill(Comm farmer, ProcessName child) {
        long pid = farmer.job().processes().find(child).orElseThrow().pid();
        ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
    }

    /// One task's program. Its ranks split the range that the farmer names.
    public static class Task {
        public static void main(String[] args) {
            Hocket.run(world -> {
                Intercomm farmer = world.parent().orElseThrow();
                long[] first = {0};
                farmer.broadcast(Span.of(first), 0);
                long primes = LongStream.range(
                                first[0] + NUMBERS_PER_TASK * world.rank() / world.size(),
                                first[0] + NUMBERS_PER_TASK * (world.rank() + 1) / world.size())
                        .filter(Task::isPrime)
                        .count();
                farmer.reduce(Span.of(new long[] {primes}), null, Op.SUM, 0);
            });
        }

        private static boolean isPrime(long number) {
            for (long factor = 2; factor * factor <= number; factor++) {
                if (number % factor == 0) return false;
            }
            return number > 1;
        }
    }
}
