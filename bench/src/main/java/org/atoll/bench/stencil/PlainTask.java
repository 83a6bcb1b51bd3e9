package org.atoll.bench.stencil;

import java.io.IOException;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.operators.Group;
import org.atoll.operators.Slice;

/** The stencil as a loop on {@link Group}, with one strip for each task and no protection. */
public final class PlainTask implements Task {
    private final Group group;
    private final Plate plate = new Plate();
    private final double[] above = new double[Plate.WIDTH];
    private final double[] below = new double[Plate.WIDTH];

    @Inject
    public PlainTask(Group group) {
        this.group = group;
    }

    @Override
    public byte[] call(byte[] memento) throws IOException {
        double[] strip = Plate.strip(group.rank(), group.size());
        run(strip, Plate.WARM_UP_STEPS);
        long start = System.nanoTime();
        run(strip, Plate.TIMED_STEPS);
        long nanos = System.nanoTime() - start;
        return Report.of(group, nanos, Plate.checksum(group.rank(), strip)).toBytes();
    }

    private void run(double[] strip, int steps) {
        int previous = Math.floorMod(group.rank() - 1, group.size());
        int next = (group.rank() + 1) % group.size();
        Slice<double[]> firstRow = Slice.of(strip).range(0, Plate.WIDTH);
        Slice<double[]> lastRow = Slice.of(strip).range(strip.length - Plate.WIDTH, Plate.WIDTH);
        for (int step = 0; step < steps; step++) {
            group.sendReceive(firstRow, previous, Slice.of(below), next);
            group.sendReceive(lastRow, next, Slice.of(above), previous);
            plate.relax(strip, above, below);
        }
        group.barrier();
    }
}
