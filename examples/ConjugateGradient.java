import io.hocket.Blocks;
import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.Span;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.NullMarked;

/// Solves Ax = b by conjugate gradients, where A has 2.01 on its diagonal and -1 beside it, and b[i] = 1 + i % 7.
/// Shows started requests that overlap with computing, dot products by allreduce, and a gather with per-rank counts.
///
///     hocket run -n 4 examples/ConjugateGradient.java [UNKNOWNS [TIMED_RUNS]]
///
/// A rank has elements 1 to `count` of each vector. Elements 0 and `count + 1` are for its neighbours' nearest ones.
@NullMarked
public class ConjugateGradient {
    private static final double DIAGONAL = 2.01;
    private static final double TOLERANCE = 1e-12;

    private final Comm world;
    private final int count;
    private long communicatingNanos;

    ConjugateGradient(Comm world, int count) {
        this.world = world;
        this.count = count;
    }

    public static void main(String[] args) {
        int unknowns = args.length > 0 ? Integer.parseInt(args[0]) : 10_000;
        int timedRuns = args.length > 1 ? Integer.parseInt(args[1]) : 0;
        Hocket.run(world -> {
            for (int run = 0; run < Math.max(1, timedRuns); run++) run(world, unknowns, timedRuns > 0);
        });
    }

    private static void run(Comm world, int unknowns, boolean timed) {
        int ranks = world.size();
        if (unknowns < ranks) {
            throw new IllegalArgumentException("%d unknowns are too few for %d ranks".formatted(unknowns, ranks));
        }
        long[] counts = new long[ranks];
        Arrays.setAll(counts, rank -> unknowns / ranks + (rank < unknowns % ranks ? 1 : 0));
        Blocks blocks = Blocks.of(counts);
        int count = (int) blocks.count(world.rank());

        double[] b = new double[count + 2];
        for (int i = 1; i <= count; i++) b[i] = (double) (1 + (blocks.offset(world.rank()) + i - 1) % 7);
        ConjugateGradient solver = new ConjugateGradient(world, count);
        world.barrier();
        long start = System.nanoTime();
        double[] mine = solver.solve(b);
        long nanos = System.nanoTime() - start;

        double[] x = new double[world.rank() == 0 ? unknowns : 0];
        world.gather(Span.of(mine).slice(1, count), Span.of(x), blocks, 0);
        if (world.rank() != 0) return;
        System.out.printf(
                Locale.ROOT,
                "first %.6f, middle %.6f, last %.6f, mean %.6f%n",
                x[0],
                x[unknowns / 2],
                x[unknowns - 1],
                Arrays.stream(x).sum() / unknowns);
        if (timed)
            System.out.println("took " + nanos + " ns, " + solver.communicatingNanos + " ns of them communicating");
    }

    private double[] solve(double[] b) {
        double[] x = new double[b.length];
        double[] residual = b.clone();
        double[] direction = b.clone();
        double[] product = new double[b.length];
        double error = dot(residual, residual);
        double goal = error * TOLERANCE * TOLERANCE;
        // An allreduce gives every rank the same bits, so all leave this loop together.
        while (error > goal) {
            multiply(direction, product);
            double distance = error / dot(direction, product);
            for (int i = 1; i <= count; i++) {
                x[i] += distance * direction[i];
                residual[i] -= distance * product[i];
            }
            double previous = error;
            error = dot(residual, residual);
            for (int i = 1; i <= count; i++) direction[i] = residual[i] + error / previous * direction[i];
        }
        return x;
    }

    /// Sets `product` to A times `vector`. The inner rows are computed while the neighbours' elements travel.
    private void multiply(double[] vector, double[] product) {
        int below = world.rank() > 0 ? world.rank() - 1 : Comm.NO_RANK;
        int above = world.rank() < world.size() - 1 ? world.rank() + 1 : Comm.NO_RANK;
        long start = System.nanoTime();
        Span elements = Span.of(vector);
        Request[] exchange = {
            world.startReceive(elements.slice(0, 1), below, 0),
            world.startReceive(elements.slice(count + 1L, 1), above, 0),
            world.startSend(elements.slice(1, 1), below, 0),
            world.startSend(elements.slice(count, 1), above, 0)
        };
        communicatingNanos += System.nanoTime() - start;
        for (int i = 2; i < count; i++) product[i] = row(vector, i);
        start = System.nanoTime();
        Request.awaitAll(exchange);
        communicatingNanos += System.nanoTime() - start;
        product[1] = row(vector, 1);
        product[count] = row(vector, count);
    }

    private static double row(double[] vector, int i) {
        return DIAGONAL * vector[i] - vector[i - 1] - vector[i + 1];
    }

    private double dot(double[] left, double[] right) {
        double sum = 0;
        for (int i = 1; i <= count; i++) sum += left[i] * right[i];
        long start = System.nanoTime();
        sum = world.allReduce(sum, Op.SUM);
        communicatingNanos += System.nanoTime() - start;
        return sum;
    }
}
