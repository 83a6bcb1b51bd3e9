package org.atoll.examples.heat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.driver.Job;
import org.atoll.examples.DisturbedExample;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.junit.jupiter.api.Test;

class HeatTest extends DisturbedExample {
    private static final int WIDTH = 37;
    private static final int STEPS = 120;

    record Watched(Elastic elastic, Group group, Reporter reporter, JobInfo job) implements Task {
        @Inject
        Watched {}

        @Override
        public byte[] call(byte[] memento) throws Exception {
            return new Heat(elastic, group, watched(reporter, group, job), WIDTH, STEPS).call(memento);
        }
    }

    @Override
    protected Job job() {
        return Job.of(Watched.class);
    }

    @Test
    void theAnswerIsThatOfAPlainLoopOverTheWholePlate() throws Exception {
        double[][] plate = new double[WIDTH + 2][WIDTH + 2];
        Arrays.fill(plate[0], 100);
        for (int step = 0; step < STEPS; step++) {
            double[][] old = Arrays.stream(plate).map(double[]::clone).toArray(double[][]::new);
            for (int y = 1; y <= WIDTH; y++) {
                for (int x = 1; x <= WIDTH; x++) {
                    plate[y][x] = (old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1]) / 4;
                }
            }
        }
        double total =
                Arrays.stream(plate).skip(1).flatMapToDouble(Arrays::stream).sum();

        assertThat(Double.parseDouble(calmAnswer().replace("mean temperature ", "")))
                .isCloseTo(total / WIDTH / WIDTH, within(1e-12));
    }
}
