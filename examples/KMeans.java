import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Op;
import io.hocket.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.NullMarked;

/// Finds four clusters among points in the plane, by Lloyd's algorithm. Shows records that are scattered and
/// broadcast as objects, and an allreduce in place.
///
///     hocket run -n 4 examples/KMeans.java [POINTS]
@NullMarked
public class KMeans {
    private static final int CLUSTERS = 4;

    record Point(double x, double y) {}

    record Share(List<Point> points) {}

    public static void main(String[] args) {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 20_000;
        if (count < CLUSTERS) throw new IllegalArgumentException(count + " points are too few for 4 clusters");
        Hocket.run(world -> {
            // Only rank 0 has the input, as if it had read a file. What the other ranks pass is ignored.
            List<Point> all = world.rank() == 0 ? makePoints(count) : List.of();
            Share mine = world.scatterObjects(Share.class, deal(all, world.size()), 0);
            Point[] centres = world.broadcastObject(
                    Point[].class, all.stream().limit(CLUSTERS).toArray(Point[]::new), 0);

            long[] sizes = cluster(world, mine.points(), centres);
            if (world.rank() != 0) return;
            for (int k = 0; k < CLUSTERS; k++) {
                System.out.printf(
                        Locale.ROOT, "%d points around %.4f %.4f%n", sizes[k], centres[k].x(), centres[k].y());
            }
        });
    }

    /// Returns points that lie in turn around each corner of a square.
    private static List<Point> makePoints(int count) {
        Random random = new Random(1);
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int x = 10 * (i % 2);
            int y = 10 * (i / 2 % 2);
            points.add(new Point(x + 2 * random.nextGaussian(), y + 2 * random.nextGaussian()));
        }
        return points;
    }

    private static List<Share> deal(List<Point> points, int ranks) {
        List<Share> shares = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) shares.add(new Share(new ArrayList<>()));
        for (int i = 0; i < points.size(); i++) shares.get(i % ranks).points().add(points.get(i));
        return shares;
    }

    /// Moves the centres until no point changes its cluster, and returns the clusters' sizes.
    private static long[] cluster(Comm world, List<Point> points, Point[] centres) {
        int[] clusterOf = new int[points.size()];
        Arrays.fill(clusterOf, -1);
        while (true) {
            long[] sizes = new long[CLUSTERS];
            double[] sums = new double[2 * CLUSTERS];
            long moved = 0;
            for (int i = 0; i < points.size(); i++) {
                Point point = points.get(i);
                int k = nearest(point, centres);
                if (k != clusterOf[i]) moved++;
                clusterOf[i] = k;
                sizes[k]++;
                sums[2 * k] += point.x();
                sums[2 * k + 1] += point.y();
            }
            world.allReduce(Span.of(sizes), Span.of(sizes), Op.SUM);
            if (world.allReduce(moved, Op.SUM) == 0) return sizes;
            world.allReduce(Span.of(sums), Span.of(sums), Op.SUM);
            for (int k = 0; k < CLUSTERS; k++) {
                if (sizes[k] > 0) centres[k] = new Point(sums[2 * k] / sizes[k], sums[2 * k + 1] / sizes[k]);
            }
        }
    }

    private static int nearest(Point point, Point[] centres) {
        int best = 0;
        for (int k = 1; k < centres.length; k++) {
            if (distance(point, centres[k]) < distance(point, centres[best])) best = k;
        }
        return best;
    }

    private static double distance(Point a, Point b) {
        return Math.hypot(a.x() - b.x(), a.y() - b.y());
    }
}
