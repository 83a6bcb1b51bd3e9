package org.atoll.trainer.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import org.atoll.trainer.libsvm.RowLoader;
import org.atoll.trainer.libsvm.RowSource;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.passes.Aggregate;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.Query;
import org.atoll.trainer.passes.QueryParts;
import org.atoll.trainer.passes.SampleQuery;
import org.atoll.trainer.passes.SampleSizeQuery;
import org.atoll.trainer.passes.WorkerThreads;
import org.atoll.trainer.table.Texts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Problems with thousands of rows for each weight, whose solver takes a sample of the rows. */
class TallProblemTest {
    private static final int ROWS = 260_000;
    private static final int FEATURES = 14;
    private static final int[] INDICES = IntStream.rangeClosed(1, FEATURES).toArray();

    private record Row(double label, double[] values) {}

    /** What a sample does not show of the last feature, or of the labels. */
    enum Trap {
        RARE_LEVEL,
        OUTLIERS,
        NEARLY_A_TWIN,
        RARE_CLASS
    }

    @ParameterizedTest
    @CsvSource({"logLoss, 0.6", "poisson, 0.6", "squaredError, 1"})
    void aSampleSavesPassesOnTheWayToTheSameOptimum(String loss, double shareOfPasses) throws Exception {
        Settings settings = settings(Loss.named(loss), 1e-5);
        List<Row> rows = rows();
        try (Workers sampling = new Workers(rows, 1, true);
                Workers plain = new Workers(rows, 1, false)) {
            assertSameOptimum(InMemory.train(sampling, settings), InMemory.train(plain, settings));

            assertThat((double) sampling.wholePasses).isLessThan(shareOfPasses * plain.wholePasses);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSampleThatMisleadsLeadsToTheSameOptimum(Trap trap) throws Exception {
        List<Row> rows = rows();
        for (int i = 0; i < ROWS; i++) {
            rows.set(i, spring(trap, rows.get(i), i % 20_000 < 2));
        }
        Settings settings = settings(Loss.LOGISTIC, trap == Trap.OUTLIERS ? 1e-5 : 0);
        try (Workers sampling = new Workers(rows, 1, true);
                Workers plain = new Workers(rows, 1, false)) {
            assertSameOptimum(InMemory.train(sampling, settings), InMemory.train(plain, settings));

            assertThat(sampling.samplePasses).isPositive();
            assertThat(sampling.wholePasses).isLessThan(2 * plain.wholePasses);
        }
    }

    @Test
    void theModelDependsOnNeitherOrderNorShardsNorResuming() throws Exception {
        Settings settings = settings(Loss.LOGISTIC, 1e-5);
        List<Row> rows = rows();
        // Columns with zeros are stored in another form.
        IntStream.range(0, ROWS / 2).forEach(row -> rows.get(row).values[row % 3] = 0);
        try (Workers one = new Workers(rows, 1, true)) {
            Trained calm = InMemory.train(one, settings);
            Collections.shuffle(rows, new Random(2));
            try (Workers seven = new Workers(rows, 7, true)) {
                Fit fit = InMemory.start(calm.problem(), seven);
                do {
                    fit = InMemory.resume(Texts.input(Texts.bytes(fit::writeTo)), calm.problem(), seven);
                } while (fit.step());

                assertThat(seven.samplePasses).isPositive();
                assertThat(fit.vector()).containsExactly(calm.fit().vector());
            }
        }
    }

    @Test
    void rowsThatAreMostlyCopiesAreNotSampled() throws Exception {
        List<Row> rows = rows();
        Collections.fill(rows.subList(ROWS / 2, ROWS), rows.get(0));
        try (Workers workers = new Workers(rows, 1, true)) {
            assertThat(InMemory.train(workers, settings(Loss.LOGISTIC, 1e-5)).ending())
                    .contains(Training.Ending.CONVERGED);
            assertThat(workers.samplePasses).isZero();
        }
    }

    private static void assertSameOptimum(Trained actual, Trained expected) {
        assertThat(List.of(actual, expected))
                .allSatisfy(each -> assertThat(each.ending()).contains(Training.Ending.CONVERGED));
        assertThat(actual.objective()).isCloseTo(expected.objective(), withinPercentage(1e-4));
    }

    private static Row spring(Trap trap, Row row, boolean rare) {
        double[] values = row.values;
        values[FEATURES - 1] = switch (trap) {
            case RARE_LEVEL -> rare ? 1 : 0;
            case OUTLIERS -> values[FEATURES - 1] * (rare ? 1000 : 1);
            case NEARLY_A_TWIN -> values[0] + (rare ? 1 : 0);
            case RARE_CLASS -> values[FEATURES - 1];
        };
        return trap == Trap.RARE_CLASS ? new Row(rare ? 1 : 0, values) : row;
    }

    private static Settings settings(Loss loss, double lambda) {
        OptionalInt infer = OptionalInt.empty();
        return new Settings(
                loss, lambda, true, Method.NEWTON, 1000, Settings.DEFAULT_EPS, infer, infer, 0, loss.power(1.5));
    }

    /** Each feature is correlated with the one before. */
    private static List<Row> rows() {
        Random random = new Random(1);
        List<Row> rows = new ArrayList<>();
        while (rows.size() < ROWS) {
            double[] values = new double[FEATURES];
            double score = 0;
            for (int i = 0; i < FEATURES; i++) {
                values[i] = (i == 0 ? 0 : 0.8 * values[i - 1]) + random.nextDouble() - 0.5;
                score += 2 * Math.sin(i + 1) * values[i];
            }
            rows.add(new Row(random.nextDouble() < 1 / (1 + Math.exp(-score)) ? 1 : 0, values));
        }
        return rows;
    }

    /** Holds the rows, and counts the passes. It can claim that a sample would be empty, so that none is taken. */
    private static final class Workers implements Data, AutoCloseable {
        private final List<Rows> shards = new ArrayList<>();
        private final WorkerThreads threads = new WorkerThreads(1);
        private final boolean offersSample;
        int wholePasses;
        int samplePasses;

        Workers(List<Row> rows, int count, boolean offersSample) throws IOException {
            this.offersSample = offersSample;
            for (int shard = 0; shard < count; shard++) {
                List<Row> own = rows.subList(shard * ROWS / count, (shard + 1) * ROWS / count);
                shards.add(new RowLoader(8 << 20).read(new Source(own), "rows", bytes -> {}));
            }
        }

        @Override
        public Aggregate ask(Query query) throws InterruptedException {
            if (query instanceof SampleSizeQuery && !offersSample) {
                return new Aggregate.Sums(new long[1]);
            } else if (query instanceof SampleQuery) {
                samplePasses++;
            } else {
                wholePasses++;
            }
            return QueryParts.of(query).join().answer(shards, threads);
        }

        @Override
        public void close() {
            threads.close();
        }
    }

    private static final class Source implements RowSource {
        private final List<Row> rows;
        private int at = -1;

        Source(List<Row> rows) {
            this.rows = rows;
        }

        @Override
        public boolean next() {
            return ++at < rows.size();
        }

        @Override
        public double label() {
            return rows.get(at).label;
        }

        @Override
        public int size() {
            return FEATURES;
        }

        @Override
        public int[] indices() {
            return INDICES;
        }

        @Override
        public double[] values() {
            return rows.get(at).values;
        }

        @Override
        public void close() {}
    }
}
