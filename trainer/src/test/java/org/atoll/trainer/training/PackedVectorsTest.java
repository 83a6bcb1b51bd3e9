package org.atoll.trainer.training;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.atoll.trainer.passes.Loss;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Workers that get only the weights of their own features, and return only those sums, train the same model. */
class PackedVectorsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "LOGISTIC,      NEWTON, 100, 0,     0, false",
        "LOGISTIC,      NEWTON, 600, 0,     0, true",
        "LOGISTIC,      GD,     600, 0,     0, false",
        "SQUARED_ERROR, NEWTON, 600, 0.001, 2, false",
        "SOFTMAX,       NEWTON, 100, 0,     0, true"
    })
    void theModelHasTheSameBytes(Loss loss, Method method, int features, double l1, int folds, boolean validates)
            throws Exception {
        Random random = new Random(features);
        Path[] files = new Path[5];
        for (int file = 0; file < files.length; file++) {
            // The last file, which may be held out, has features that the others lack.
            files[file] = write(file, features + (file == 4 ? 20 : 0), loss == Loss.SOFTMAX ? 3 : 2, random);
        }
        Settings settings = InMemory.settings(loss, true, method, 40).withPenalties(0.01, l1);
        Plan plan = new Plan(settings, null, List.of(0.01), List.of(l1), folds, validates, 0);

        InMemoryJob.Outcome whole = new InMemoryJob(plan).train(1, files);
        InMemoryJob.Outcome packed = new InMemoryJob(plan).packed().train(4, files);

        assertThat(packed.text()).isEqualTo(whole.text());
        assertThat(packed.fit().objective()).isEqualTo(whole.fit().objective());
    }

    private Path write(int file, int features, int classes, Random random) throws IOException {
        StringBuilder rows = new StringBuilder();
        for (int row = 0; row < 15; row++) {
            rows.append(row % classes);
            random.ints(4, 1, features + 1)
                    .sorted()
                    .distinct()
                    .boxed()
                    .toList()
                    .forEach(index -> rows.append(' ').append(index).append(':').append(random.nextGaussian()));
            rows.append('\n');
        }
        return Files.writeString(folder.resolve("part-" + file), rows);
    }
}
