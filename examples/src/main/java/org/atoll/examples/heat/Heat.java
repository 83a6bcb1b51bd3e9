package org.atoll.examples.heat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Partitions;
import org.atoll.operators.Sums;
import org.atoll.tasks.Reporter;

/** Lets heat spread over a square plate, whose top edge is hot and whose other edges are cold. */
public final class Heat implements Task {
    @NamedParameter(doc = "The cells along each edge, at least 16.", short_name = "width", default_value = "256")
    static final class Width implements Name<Integer> {}

    @NamedParameter(doc = "The number of steps.", short_name = "steps", default_value = "500")
    static final class Steps implements Name<Integer> {}

    private static final int STRIPS = 16;
    private static final double HOT = 100;

    private final Elastic elastic;
    private final Group group;
    private final Reporter reporter;
    private final int width;
    private final int steps;

    @Inject
    Heat(
            Elastic elastic,
            Group group,
            Reporter reporter,
            @Parameter(Width.class) int width,
            @Parameter(Steps.class) int steps) {
        if (width < STRIPS) {
            throw new IllegalArgumentException("The width must be at least " + STRIPS + ", not " + width);
        }
        this.elastic = elastic;
        this.group = group;
        this.reporter = reporter;
        this.width = width;
        this.steps = steps;
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        double[] mean = new double[1];
        elastic.keep(mean);
        Partitions<double[]> strips = elastic.partitions(STRIPS, number -> new double[rowsOf(number) * width]);
        elastic.run(step -> {
            strips.exchange(this::edges).forEach((number, halos) -> relax(number, strips.get(number), halos));
            reporter.iteration(step + 1);
            return step + 1 < steps;
        });
        elastic.run(step -> {
            mean[0] = meanTemperature(strips);
            return false;
        });
        elastic.once(() -> reporter.out("mean temperature " + mean[0]));
        return new byte[0];
    }

    private int rowsOf(int strip) {
        return width / STRIPS + (strip < width % STRIPS ? 1 : 0);
    }

    /** A strip sends its first row to the strip above it, and its last row to the one below. */
    private Map<Integer, double[]> edges(int number, double[] strip) {
        Map<Integer, double[]> messages = new HashMap<>();
        if (number > 0) {
            messages.put(number - 1, row(strip, 0));
        }
        if (number < STRIPS - 1) {
            messages.put(number + 1, row(strip, rowsOf(number) - 1));
        }
        return messages;
    }

    /** Gives each cell the mean of its four neighbours' old values. */
    private void relax(int number, double[] strip, Map<Integer, double[]> halos) {
        double[] above = halos.getOrDefault(number - 1, plateEdge(HOT));
        for (int y = 0; y < rowsOf(number); y++) {
            double[] old = row(strip, y);
            double[] below = y + 1 < rowsOf(number) ? row(strip, y + 1) : halos.getOrDefault(number + 1, plateEdge(0));
            for (int x = 0; x < width; x++) {
                double left = x > 0 ? old[x - 1] : 0;
                double right = x + 1 < width ? old[x + 1] : 0;
                strip[y * width + x] = (above[x] + below[x] + left + right) / 4;
            }
            above = old;
        }
    }

    private double meanTemperature(Partitions<double[]> strips) {
        Sums total = new Sums(1);
        for (double[] strip : strips.mine().values()) {
            for (double cell : strip) {
                total.add(0, cell);
            }
        }
        group.allReduce(total);
        return total.get(0) / width / width;
    }

    private double[] row(double[] strip, int y) {
        return Arrays.copyOfRange(strip, y * width, (y + 1) * width);
    }

    private double[] plateEdge(double temperature) {
        double[] edge = new double[width];
        Arrays.fill(edge, temperature);
        return edge;
    }
}
