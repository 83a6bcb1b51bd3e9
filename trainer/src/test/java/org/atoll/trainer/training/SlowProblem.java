package org.atoll.trainer.training;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Regression on a few rows of neighbouring features that barely differ, so that steepest descent takes thousands of
 * steps.
 */
public final class SlowProblem {
    private SlowProblem() {}

    public static Path write(Path file, int rows, int features) throws IOException {
        return write(file, rows, features, 4);
    }

    /** Takes the decimal places of the values. Steepest descent has no step that is short enough for large ones. */
    static Path write(Path file, int rows, int features, int places) throws IOException {
        Random random = new Random(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int row = 0; row < rows; row++) {
                out.write(Integer.toString(random.nextInt(100)));
                int slope = 0;
                int value = 0;
                for (int feature = 1; feature <= features; feature++) {
                    slope += random.nextInt(3) - 1;
                    value += slope;
                    out.write(" " + feature + ":" + (value == 0 ? 1 : value) + "e-" + places);
                }
                out.write('\n');
            }
        }
        return file;
    }

    /** Writes rows that have no optimum under {@code --lambda 0}, so that {@code gd} goes on until it is stopped. */
    public static Path writeSeparable(Path file) throws IOException {
        Random random = new Random(1);
        StringBuilder rows = new StringBuilder();
        for (int row = 0; row < 20_000; row++) {
            double x = random.nextGaussian();
            double y = random.nextGaussian();
            rows.append((x > y ? 1 : -1) + " 1:" + x + " 2:" + y + "\n");
        }
        return Files.writeString(file, rows);
    }

    /** Returns the arguments of {@code bgd} on a path or a URI for exactly this many iterations, followed by more. */
    public static Object[] arguments(Object input, Path model, int iterations, Object... more) {
        Stream<Object> own = Stream.of(
                "--input",
                input,
                "--model",
                model,
                "--loss",
                "squaredError",
                "--optimizer",
                "gd",
                "--lambda",
                0,
                "--eps",
                0,
                "--iterations",
                iterations);
        return Stream.concat(own, Stream.of(more)).toArray();
    }
}
