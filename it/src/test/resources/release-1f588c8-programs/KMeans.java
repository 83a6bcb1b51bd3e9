package demo;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Sums;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;

/** Clusters points in the plane, given as lines of "x y". */
public record KMeans(
        Elastic elastic,
        Group group,
        Shards shards,
        Reporter reporter,
        @Parameter(Clusters.class) int k) implements Task {
    @NamedParameter(doc = "The number of clusters.", short_name = "k", default_value = "2")
    static final class Clusters implements Name<Integer> {}

    @Inject
    public KMeans {}

    @Override
    public byte[] call(byte[] memento) throws Exception {
        double[] centres = new double[2 * k]; // The x and y of each.
        elastic.keep(centres);
        elastic.run(step -> {
            // Each centre begins at the point that is farthest from those before it.
            int c = (int) step;
            double[][] offers = new double[group.size()][3];
            var mine = points().map(p -> new double[] {error(p, centres, nearest(p, centres, c)), p[0], p[1]});
            offers[group.rank()] = mine.max(Arrays::compare).orElse(new double[] {-1, 0, 0});
            IntStream.range(0, group.size()).forEach(rank -> group.broadcast(offers[rank], rank));
            Arrays.sort(offers, Arrays::compare);
            System.arraycopy(offers[group.size() - 1], 1, centres, 2 * c, 2);
            return c + 1 < k;
        });
        elastic.run(step -> {
            Sums sums = new Sums(3 * k + 1); // The centres, their counts, and the squared error.
            points().forEach(point -> {
                int c = nearest(point, centres, k);
                sums.add(2 * c, point[0]);
                sums.add(2 * c + 1, point[1]);
                sums.add(2 * k + c, 1);
                sums.add(3 * k, error(point, centres, c));
            });
            group.allReduce(sums);
            double[] old = centres.clone();
            Arrays.setAll(centres, i -> sums.get(2 * k + i / 2) > 0 ? sums.get(i) / sums.get(2 * k + i / 2) : old[i]);
            elastic.once(() -> reporter.iteration(step + 1, sums.get(3 * k)));
            return step < 999 && !Arrays.equals(centres, old);
        });
        elastic.once(() -> reporter.out(Arrays.toString(centres)));
        return new byte[0];
    }

    private Stream<double[]> points() throws Exception {
        return shards.load(double[][].class, KMeans::read).values().stream().flatMap(Stream::of);
    }

    private static double[][] read(Shard shard) throws IOException, InterruptedException {
        List<double[]> points = new ArrayList<>();
        shard.read((offset, line) -> points.add(Stream.of(line.toString().split(" ", 2))
                .mapToDouble(Double::parseDouble)
                .toArray()));
        return points.toArray(double[][]::new);
    }

    private static int nearest(double[] point, double[] centres, int count) {
        return IntStream.range(0, count)
                .reduce(0, (a, b) -> error(point, centres, b) < error(point, centres, a) ? b : a);
    }

    private static double error(double[] point, double[] centres, int c) {
        return Math.pow(point[0] - centres[2 * c], 2) + Math.pow(point[1] - centres[2 * c + 1], 2);
    }
}
