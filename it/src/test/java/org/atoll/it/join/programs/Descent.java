package org.atoll.it.join.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.atoll.Atoll;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Sums;

/** Fits a line on {@code Elastic}. Its steps go on, slowly, until the file {@code last-step} has a number. */
public final class Descent {
    private static final int ROWS = 1000;

    private Descent() {}

    public static void main(String[] arguments) throws Exception {
        try (Atoll atoll = Atoll.join()) {
            Group group = atoll.group();
            double[] line = new double[2];
            atoll.elastic().keep(line);
            atoll.elastic().run(step -> {
                Sums gradient = new Sums(2);
                for (int row = group.rank(); row < ROWS; row += group.size()) {
                    double x = Math.sin(row);
                    double error = line[0] + line[1] * x - (step % 7) * Math.exp(x);
                    gradient.add(0, error);
                    gradient.add(1, error * x);
                }
                group.allReduce(gradient);
                Arrays.setAll(line, i -> line[i] - 0.001 * gradient.get(i) / ROWS);
                System.err.println("step " + step + " of " + group.size());
                return step < lastStep(group);
            });
            System.out.println(Arrays.toString(line));
        }
    }

    private static long lastStep(Group group) throws IOException, InterruptedException {
        Path file = Path.of("last-step");
        long[] last = {Files.exists(file) ? Long.parseLong(Files.readString(file)) : Long.MAX_VALUE};
        group.allReduce(last, Op.MIN);
        Thread.sleep(last[0] == Long.MAX_VALUE ? 20 : 0);
        return last[0];
    }
}
