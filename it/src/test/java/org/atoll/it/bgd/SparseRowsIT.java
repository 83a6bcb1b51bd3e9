package org.atoll.it.bgd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.training.InMemory;
import org.atoll.trainer.training.Method;
import org.atoll.trainer.training.Settings;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code atoll bgd} on rows that use few of the features. The expected models come from whole vectors, in this JVM. */
class SparseRowsIT {
    private static final int FEATURES = 1 << 15;
    private static final int PER_ROW = 8;
    private static final int ITERATIONS = 6;
    private static final int WORKERS = 4;
    private static final Settings SETTINGS = InMemory.settings(Loss.LOGISTIC, true, Method.NEWTON, ITERATIONS);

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
        Bytes whole = wholeVectors(write(sparsity));

        JsonNode tasks = atoll.run("status", run.jobFolder(), "--json").json().get("tasks");
        assertThat(tasks).hasSize(1 + WORKERS);
        for (JsonNode task : tasks) {
            if (task.toString().contains("SlaveTask")) {
                assertThat(task.get("bytes_received").asLong()).isBetween(1L, whole.out() / 2);
                assertThat(task.get("bytes_sent").asLong()).isBetween(1L, whole.back() / 2);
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
        String expected = InMemory.jobModel(input, SETTINGS);
        assertThat(Files.readString(atoll.folder().resolve("m")).equals(expected))
                .as("whether the model is that of whole vectors")
                .isTrue();
        return run;
    }

    private record Bytes(long out, long back) {}

    /** Returns what a worker would move if each vector of the same fit travelled once, whole. */
    private static Bytes wholeVectors(Path input) throws Exception {
        Set<double[]> sent = Collections.newSetFromMap(new IdentityHashMap<>());
        AtomicLong sums = new AtomicLong();
        try (InMemory rows = new InMemory(input, SETTINGS, 1, 1)) {
            Data data = query -> {
                sent.addAll(query.models());
                sums.addAndGet(query.sumsPerFeature());
                return rows.ask(query);
            };
            InMemory.train(data, SETTINGS);
        }
        long vector = (long) FEATURES * Double.BYTES;
        return new Bytes(sent.size() * vector, sums.get() * vector);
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
