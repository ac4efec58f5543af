import io.hocket.Comm;
import io.hocket.Grid;
import io.hocket.Hocket;
import io.hocket.Op;
import io.hocket.Span;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.NullMarked;

/// Lets heat spread through a square plate, whose top edge is held at 100 degrees and whose other edges at 0, until
/// it has settled. Shows a grid of ranks, a halo exchange with strided views, and an allreduce.
///
///     hocket run -n 4 examples/Heat.java [CELLS_PER_SIDE [TIMED_RUNS]]
///
/// Each rank has a tile of the plate inside a border one cell wide, the halo, which mirrors its neighbours' edges.
@NullMarked
public class Heat {
    private static final double HOT = 100;
    private static final double TOLERANCE = 1e-3;
    private static final int MAX_SIZE = 40_000;

    private final Comm comm;
    private final Grid.Shift down;
    private final Grid.Shift right;
    private final int rows;
    private final int columns;
    private final int width;
    private double[] cells;
    private double[] next;
    private long communicatingNanos;

    Heat(Grid grid, int size) {
        int[] tiles = grid.dimensions();
        if (size < Math.max(tiles[0], tiles[1]) || size > MAX_SIZE) {
            throw new IllegalArgumentException("the size is %d, but %d x %d ranks need one from %d to %d"
                    .formatted(size, tiles[0], tiles[1], Math.max(tiles[0], tiles[1]), MAX_SIZE));
        }
        comm = grid.comm();
        down = grid.shift(0, 1);
        right = grid.shift(1, 1);
        rows = share(size, tiles[0], grid.coordinates()[0]);
        columns = share(size, tiles[1], grid.coordinates()[1]);
        width = columns + 2;
        cells = new double[(rows + 2) * width];
        if (down.source() == Comm.NO_RANK) Arrays.fill(cells, 0, width, HOT);
        next = cells.clone();
    }

    public static void main(String[] args) {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 96;
        int timedRuns = args.length > 1 ? Integer.parseInt(args[1]) : 0;
        Hocket.run(world -> {
            try (Grid grid = world.grid(new int[] {0, 0}, new boolean[] {false, false})) {
                for (int run = 0; run < Math.max(1, timedRuns); run++) new Heat(grid, size).solve(size, timedRuns > 0);
            }
        });
    }

    private void solve(int size, boolean timed) {
        comm.barrier();
        long start = System.nanoTime();
        int steps = settle();
        long nanos = System.nanoTime() - start;
        double mean = comm.allReduce(totalMicrodegrees(), Op.SUM) / 1e6 / size / size;
        if (comm.rank() != 0) return;
        System.out.printf(
                Locale.ROOT, "%d x %d plate settled in %d steps at a mean of %.6f degrees%n", size, size, steps, mean);
        if (timed) System.out.println("took " + nanos + " ns, " + communicatingNanos + " ns of them communicating");
    }

    private static int share(int size, int parts, int part) {
        return size / parts + (part < size % parts ? 1 : 0);
    }

    /// Steps until no cell of the whole plate changes by more than the tolerance, and returns the number of steps.
    private int settle() {
        exchangeHalo();
        for (int steps = 1; ; steps++) {
            double change = step();
            long start = System.nanoTime();
            exchangeHalo();
            change = comm.allReduce(change, Op.MAX);
            communicatingNanos += System.nanoTime() - start;
            if (change <= TOLERANCE) return steps;
        }
    }

    /// At the plate's edge the neighbour is NO_RANK, so nothing moves and the halo keeps its fixed temperature.
    private void exchangeHalo() {
        comm.sendReceive(row(rows), down.destination(), 0, row(0), down.source(), 0);
        comm.sendReceive(row(1), down.source(), 0, row(rows + 1), down.destination(), 0);
        comm.sendReceive(column(columns), right.destination(), 0, column(0), right.source(), 0);
        comm.sendReceive(column(1), right.source(), 0, column(columns + 1), right.destination(), 0);
    }

    private Span row(int row) {
        return Span.of(cells).slice((long) row * width + 1, columns);
    }

    private Span column(int column) {
        return Span.of(cells).strided((long) width + column, rows, width);
    }

    /// Makes each cell the mean of its neighbours (explicit Euler at its longest stable time step), and returns the
    /// largest change.
    private double step() {
        double change = 0;
        for (int row = 1; row <= rows; row++) {
            for (int i = row * width + 1; i <= row * width + columns; i++) {
                next[i] = (cells[i - width] + cells[i + width] + cells[i - 1] + cells[i + 1]) / 4;
                double moved = Math.abs(next[i] - cells[i]);
                if (moved > change) change = moved; // Math.max would also look for NaN, at some cost.
            }
        }
        double[] old = cells;
        cells = next;
        next = old;
        return change;
    }

    /// Whole numbers add up to the same in any order, so the total does not depend on how the plate was cut.
    private long totalMicrodegrees() {
        long total = 0;
        for (int row = 1; row <= rows; row++) {
            for (int column = 1; column <= columns; column++) total += Math.round(cells[row * width + column] * 1e6);
        }
        return total;
    }
}
