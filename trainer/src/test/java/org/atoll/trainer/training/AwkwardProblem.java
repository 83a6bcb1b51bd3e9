package org.atoll.trainer.training;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.SplittableRandom;
import org.atoll.trainer.passes.Loss;

/** A small random problem, whose features 2 and 3 may have the flaws of real columns. The others are harmless. */
record AwkwardProblem(
        String name, double[][] values, double[] labels, boolean logistic, boolean intercept, double lambda) {
    private static final int ROWS = 20;
    private static final int DENSE_FEATURES = 4;

    /** One for each way in which training goes. */
    enum Shape {
        SHORT_ROWS(DENSE_FEATURES),
        LONG_ROWS(24),
        WIDE(320),
        WIDE_GAUSSIAN(320);

        private final int features;

        Shape(int features) {
            this.features = features;
        }
    }

    enum Flaw {
        NONE,
        OFFSET,
        SCALE,
        OUTLIER,
        NEARLY_EQUAL,
        SEVERAL
    }

    static AwkwardProblem of(Shape shape, Flaw flaw, int seed) {
        Random random = new Random(new SplittableRandom(seed * 31L + flaw.ordinal()).nextLong());
        boolean logistic = random.nextBoolean();
        double[][] values = new double[ROWS][shape.features];
        double[] labels = new double[ROWS];
        double labelOffset = flaw != Flaw.NONE && random.nextBoolean() ? power(random, 0, 9) : 0;
        for (int row = 0; row < ROWS; row++) {
            for (int feature = 0; feature < shape.features; feature++) {
                if (shape != Shape.WIDE || feature < DENSE_FEATURES) {
                    values[row][feature] = random.nextGaussian();
                } else if (feature % ROWS == row || random.nextInt(30) == 0) {
                    values[row][feature] = 1;
                }
            }
            double score = values[row][0] + values[row][1] - values[row][2] + 2 * random.nextGaussian();
            labels[row] = logistic ? Math.signum(row < 2 ? row - 0.5 : score) : labelOffset + score;
        }
        spoil(values, flaw, random);
        String name = shape + " " + flaw + " seed " + seed;
        return new AwkwardProblem(name, values, labels, logistic, random.nextInt(3) > 0, power(random, -6, -1));
    }

    Settings settings() {
        Loss loss = logistic ? Loss.LOGISTIC : Loss.SQUARED_ERROR;
        return new Settings(
                loss,
                lambda,
                intercept,
                Method.NEWTON,
                1000,
                Settings.DEFAULT_EPS,
                OptionalInt.empty(),
                OptionalInt.empty(),
                0,
                0);
    }

    Path write(Path file) throws IOException {
        List<String> lines = new ArrayList<>();
        for (int row = 0; row < labels.length; row++) {
            StringBuilder line = new StringBuilder().append(labels[row]);
            for (int feature = 0; feature < values[row].length; feature++) {
                if (values[row][feature] != 0) {
                    line.append(' ').append(feature + 1).append(':').append(values[row][feature]);
                }
            }
            lines.add(line.toString());
        }
        return Files.write(file, lines);
    }

    @Override
    public String toString() {
        return name + (logistic ? ", logistic" : ", squared") + (intercept ? ", intercept" : "") + ", λ " + lambda;
    }

    private static void spoil(double[][] values, Flaw flaw, Random random) {
        boolean several = flaw == Flaw.SEVERAL;
        double distance = flaw == Flaw.NEARLY_EQUAL || several ? power(random, -8, -2) : 0;
        double scale = flaw == Flaw.OFFSET || flaw == Flaw.OUTLIER || flaw == Flaw.NONE ? 1 : power(random, -6, 9);
        double offset = flaw == Flaw.OFFSET ? power(random, 3, 11) : several ? power(random, 0, 3) : 0;
        for (double[] row : values) {
            row[2] = distance > 0 ? (offset + row[1] + distance * row[2]) * scale : row[2];
            row[1] = (offset + row[1]) * scale;
        }
        if (flaw == Flaw.OUTLIER || several) {
            for (int left = 1 + random.nextInt(2); left > 0; left--) {
                values[random.nextInt(ROWS)][1] = (random.nextBoolean() ? 1 : -1) * power(random, 4, 18);
            }
        }
    }

    private static double power(Random random, double lowest, double highest) {
        return StrictMath.pow(10, lowest + random.nextDouble() * (highest - lowest));
    }
}
