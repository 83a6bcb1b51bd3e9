package org.atoll.examples.kmeans;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Sums;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;

/** Clusters points in the plane, given as lines of "x y". */
public final class KMeans implements Task {
    @NamedParameter(doc = "The number of clusters.", short_name = "k", default_value = "2")
    static final class Clusters implements Name<Integer> {}

    private static final int MAX_ROUNDS = 1000;

    private final Elastic elastic;
    private final Group group;
    private final Shards shards;
    private final Reporter reporter;
    private final int clusters;

    /** The x and y of each centre in turn. This is all that one step leaves for the next. */
    private final double[] centres;

    @Inject
    KMeans(Elastic elastic, Group group, Shards shards, Reporter reporter, @Parameter(Clusters.class) int clusters) {
        this.elastic = elastic;
        this.group = group;
        this.shards = shards;
        this.reporter = reporter;
        this.clusters = clusters;
        centres = new double[2 * clusters];
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        elastic.keep(centres);
        elastic.run(step -> chooseCentre((int) step));
        elastic.run(round -> moveCentres(round) && round + 1 < MAX_ROUNDS);
        elastic.once(() -> reporter.out(Arrays.toString(centres)));
        return new byte[0];
    }

    /** Puts a centre on the point that is farthest from those before it, and returns whether another is needed. */
    private boolean chooseCentre(int cluster) throws Exception {
        // Ties go by position, so that the choice does not depend on who holds which points.
        Comparator<Point> byDistance = Comparator.<Point>comparingDouble(
                        point -> point.squaredDistance(centre(nearest(point, cluster))))
                .thenComparingDouble(Point::x)
                .thenComparingDouble(Point::y);
        Point[] farthestHere = points().stream().max(byDistance).stream().toArray(Point[]::new);
        group.allGatherObjects(farthestHere).stream()
                .flatMap(Stream::of)
                .max(byDistance)
                .ifPresent(farthest -> setCentre(cluster, farthest));
        return cluster + 1 < clusters;
    }

    /** Moves each centre to the mean of the points that are nearest to it, and returns whether any has moved. */
    private boolean moveCentres(long round) throws Exception {
        Sums xs = new Sums(clusters);
        Sums ys = new Sums(clusters);
        long[] counts = new long[clusters];
        Sums error = new Sums(1);
        for (Point point : points()) {
            int cluster = nearest(point, clusters);
            xs.add(cluster, point.x());
            ys.add(cluster, point.y());
            counts[cluster]++;
            error.add(0, point.squaredDistance(centre(cluster)));
        }
        group.allReduce(xs);
        group.allReduce(ys);
        group.allReduce(counts, Op.SUM);
        group.allReduce(error);
        elastic.once(() -> reporter.iteration(round + 1, error.get(0)));

        double[] before = centres.clone();
        for (int cluster = 0; cluster < clusters; cluster++) {
            double count = (double) counts[cluster];
            if (count > 0) {
                setCentre(cluster, new Point(xs.get(cluster) / count, ys.get(cluster) / count));
            }
        }
        return !Arrays.equals(centres, before);
    }

    /** Returns which of the first few centres is nearest. */
    private int nearest(Point point, int candidates) {
        int nearest = 0;
        for (int cluster = 1; cluster < candidates; cluster++) {
            if (point.squaredDistance(centre(cluster)) < point.squaredDistance(centre(nearest))) {
                nearest = cluster;
            }
        }
        return nearest;
    }

    private Point centre(int cluster) {
        return new Point(centres[2 * cluster], centres[2 * cluster + 1]);
    }

    private void setCentre(int cluster, Point centre) {
        centres[2 * cluster] = centre.x();
        centres[2 * cluster + 1] = centre.y();
    }

    /** Returns this worker's share of the input, which may differ from one step to the next. */
    private List<Point> points() throws IOException, InterruptedException {
        return shards.load(Point[].class, KMeans::read).values().stream()
                .flatMap(Stream::of)
                .toList();
    }

    private static Point[] read(Shard shard) throws IOException, InterruptedException {
        List<Point> points = new ArrayList<>();
        shard.read((offset, line) -> points.add(Point.parse(line.toString())));
        return points.toArray(Point[]::new);
    }

    private record Point(double x, double y) implements Serializable {
        static Point parse(String line) {
            String[] words = line.split(" ", 2);
            return new Point(Double.parseDouble(words[0]), Double.parseDouble(words[1]));
        }

        double squaredDistance(Point other) {
            return Math.pow(x - other.x, 2) + Math.pow(y - other.y, 2);
        }
    }
}
