package org.atoll.cli.bgd;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.atoll.trainer.model.Logistic;

/** The rows that {@code bgd} trains on when it has no input: always the same, and labelled by a hidden model. */
public final class SyntheticSample {
    static final int ROWS = 2000;
    public static final int FEATURES = 20;

    private static final long SEED = 1;

    private SyntheticSample() {}

    /** Writes the sample. {@code --dim} may ask for fewer than the usual {@link #FEATURES}. */
    public static void write(Path file, int features) throws IOException {
        Random random = new Random(SEED);
        double[] hidden = random.doubles(features, -2, 2).toArray();
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int row = 0; row < ROWS; row++) {
                StringBuilder pairs = new StringBuilder();
                double score = 0;
                for (int feature = 0; feature < features; feature++) {
                    double value = (random.nextInt(2001) - 1000) / 1000.0;
                    score += hidden[feature] * value;
                    pairs.append(' ').append(feature + 1).append(':').append(value);
                }
                out.write((random.nextDouble() < Logistic.probability(score) ? "+1" : "-1") + pairs + "\n");
            }
        }
    }
}
