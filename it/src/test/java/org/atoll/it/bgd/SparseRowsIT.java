package org.atoll.it.bgd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.training.InMemory;
import org.atoll.trainer.training.Method;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code atoll bgd} on rows that use few of the features. The expected models come from whole vectors, in this JVM. */
class SparseRowsIT {
    private static final int FEATURES = 1 << 15;
    private static final int PER_ROW = 8;
    private static final int ITERATIONS = 12;
    private static final int WORKERS = 4;

    @RegisterExtension
    final Atoll atoll = new Atoll();

    enum Sparsity {
        /** Every worker has the same few features. */
        FEW_IN_ALL,
        /** Every feature occurs, but only in one row. */
        FEW_IN_EACH
    }

    @ParameterizedTest
    @EnumSource
    void aWorkerMovesUnderHalfOfTheWholeVectorsEachWay(Sparsity sparsity) throws Exception {
        Run run = train(sparsity, 1);

        JsonNode tasks = atoll.run("status", run.jobFolder(), "--json").json().get("tasks");
        assertThat(tasks).hasSize(1 + WORKERS);
        for (JsonNode task : tasks) {
            if (task.toString().contains("SlaveTask")) {
                // An iteration takes at least one model and one gradient.
                long half = (long) ITERATIONS * FEATURES * Double.BYTES / 2;
                assertThat(task.get("bytes_received").asLong()).isBetween(1L, half);
                assertThat(task.get("bytes_sent").asLong()).isBetween(1L, half);
            }
        }
    }

    /** Each failure moves shards to the others, and then back to the next attempt. */
    @ParameterizedTest
    @EnumSource
    void theModelIsTheSameAfterFailures(Sparsity sparsity) throws Exception {
        assertThat(train(sparsity, 0).events(JobEvent.TaskFailed.class)).hasSizeGreaterThan(5);
    }

    /** Runs a job, and checks its model. */
    private Run train(Sparsity sparsity, double psuccess) throws Exception {
        Path input = write(sparsity);
        Run run = atoll.job(
                        "bgd",
                        "--input=" + input,
                        "--model=m",
                        "--intercept",
                        "--runtime=threads",
                        "--topology=flat",
                        "--workers=" + WORKERS,
                        "--iterations=" + ITERATIONS,
                        "--psuccess=" + psuccess)
                .succeeds();

        assertThat(run.events(JobEvent.Iteration.class)).hasSize(1 + ITERATIONS);
        String expected = InMemory.jobModel(input, InMemory.settings(Loss.LOGISTIC, true, Method.LBFGS, ITERATIONS));
        assertThat(Files.readString(atoll.folder().resolve("m")).equals(expected))
                .as("whether the model is that of whole vectors")
                .isTrue();
        return run;
    }

    private Path write(Sparsity sparsity) throws IOException {
        Random random = new Random(1);
        StringBuilder rows = new StringBuilder();
        for (int first = 0; first < FEATURES; first += PER_ROW) {
            IntStream indices = sparsity == Sparsity.FEW_IN_EACH
                    ? IntStream.rangeClosed(first + 1, first + PER_ROW)
                    : random.ints(PER_ROW, 0, FEATURES / 16).map(each -> FEATURES - 16 * each);
            rows.append(random.nextBoolean() ? "1" : "-1");
            for (int index : indices.sorted().distinct().toArray()) {
                rows.append(' ').append(index).append(':').append((float) Math.exp(random.nextGaussian()));
            }
            rows.append('\n');
        }
        return Files.writeString(atoll.folder().resolve("rows"), rows);
    }
}
