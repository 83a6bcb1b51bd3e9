package org.atoll.bench.stencil;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Partitions;

/** The stencil on {@link Partitions}. A whole run is timed, so the time includes the copies that end its last batch. */
public final class PartitionsTask implements Task {
    private static final int STRIPS = 16;

    private final Elastic elastic;
    private final Group group;
    private final Plate plate = new Plate();

    @Inject
    public PartitionsTask(Elastic elastic, Group group) {
        this.elastic = elastic;
        this.group = group;
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        Partitions<double[]> strips = elastic.partitions(STRIPS, number -> Plate.strip(number, STRIPS));
        run(strips, Plate.WARM_UP_STEPS);
        long start = System.nanoTime();
        run(strips, Plate.TIMED_STEPS);
        long nanos = System.nanoTime() - start;
        // A loss fails the benchmark's job, so the checksum need not be kept.
        long[] checksum = new long[1];
        elastic.run(step -> {
            checksum[0] = strips.mine().entrySet().stream()
                    .mapToLong(strip -> Plate.checksum(strip.getKey(), strip.getValue()))
                    .sum();
            return false;
        });
        return Report.of(group, nanos, checksum[0]).toBytes();
    }

    private void run(Partitions<double[]> strips, int steps) throws Exception {
        elastic.run(step -> {
            strips.exchange(PartitionsTask::edges)
                    .forEach((number, halos) -> plate.relax(
                            strips.get(number),
                            Objects.requireNonNull(halos.get(previous(number))),
                            Objects.requireNonNull(halos.get(next(number)))));
            return step + 1 < steps;
        });
    }

    private static Map<Integer, double[]> edges(int number, double[] strip) {
        return Map.of(
                previous(number), Arrays.copyOf(strip, Plate.WIDTH),
                next(number), Arrays.copyOfRange(strip, strip.length - Plate.WIDTH, strip.length));
    }

    private static int previous(int number) {
        return Math.floorMod(number - 1, STRIPS);
    }

    private static int next(int number) {
        return (number + 1) % STRIPS;
    }
}
