package org.atoll.trainer.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.atoll.core.internal.checkpoint.CheckpointFile;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.harness.Needs;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.training.AwkwardProblem.Flaw;
import org.atoll.trainer.training.AwkwardProblem.Shape;
import org.atoll.trainer.training.Training.Ending;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When training stops, and what it then says. The {@code .checkpoint} resources were written by release 2cc42dd. */
class ConvergenceTest {
    private static final double EPS = Settings.DEFAULT_EPS;

    @TempDir
    Path folder;

    /** The optima are from Newton's method in 100 digits. Each checkpoint is where 2cc42dd said "converged". */
    @ParameterizedTest
    @CsvSource(textBlock = """
            regression-offset,       squaredError, true,  0.0111745664421
            regression-timestamp,    squaredError, true,  4.46228193178
            logistic-two-timestamps, logLoss,      true,  0.316240553426
            logistic-id-column,      logLoss,      true,  0.439655471638
            logistic-sentinel,       logLoss,      false, 0.236550172174
            logistic-float-max,      logLoss,      false, 0.236550172174
            """)
    void awkwardColumnsReachTheOptimumFromZeroAndFromAnOldCheckpoint(
            String name, String loss, boolean intercept, double optimum) throws Exception {
        Settings settings = InMemory.settings(Loss.named(loss), intercept, Method.NEWTON, 1000);
        Path input = Files.write(folder.resolve("rows"), resource(name + ".svm"));

        for (Trained training : List.of(InMemory.train(input, settings, 2, 1), finishOld(name, input, settings))) {
            assertThat(training.ending()).contains(Ending.CONVERGED);
            assertThat(training.objective()).isCloseTo(optimum, withinPercentage(1e-4));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lbfgs", "gd"})
    void anOldCheckpointFromTheMiddleOfARunEndsWhereAFreshRunDoes(String method) throws Exception {
        Settings settings = InMemory.settings(Loss.SQUARED_ERROR, true, Method.named(method), 200);
        Path input = SlowProblem.write(folder.resolve("rows"), 100, 20, 2);

        assertThat(finishOld("unfinished-" + method, input, settings).model().weights())
                .containsExactly(InMemory.train(input, settings, 1, 1).model().weights(), within(1e-9));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            twostamps3, softmax, 0,     0.5601407589
            sentinel3,  softmax, 0,     0.6168525525
            id3,        softmax, 0,     0.4156182296
            twostamps2, logLoss, 0.001, 0.2899126283
            """)
    void softmaxAndL1ConvergeOnTimestampsIdsAndSentinels(String name, String loss, double l1, double optimum)
            throws Exception {
        Path input = Files.write(folder.resolve("rows.csv"), resource(name + ".csv"));

        Fit fit = new InMemoryJob(InMemoryJob.settings(Loss.named(loss), 1e-4, l1), InMemoryJob.label("y"))
                .train(1, input)
                .fit();

        assertThat(fit.ending()).contains(Ending.CONVERGED);
        assertThat(fit.objective()).isCloseTo(optimum, withinPercentage(1e-4));
    }

    /** Weights of such columns are rounded too coarsely for the gap that exact steps aim at. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void trainingEndsWhenItsStepsOnlyFollowTheRounding(int seed) throws Exception {
        Random random = new Random(seed);
        String[] rows = new String[500];
        for (int row = 0; row < rows.length; row++) {
            long start = 1_700_000_000_000L + random.nextLong(20_000_000_000L);
            int duration = random.nextInt(10_000);
            rows[row] = (3e-4 * duration + 1e-3 * row + random.nextGaussian()) + " 1:" + start + " 2:"
                    + (start + duration) + " 3:" + (1_000_000_000_000L + row) + " 4:" + start + " 5:7";
        }

        Trained training = InMemory.train(file(rows), settings(Loss.SQUARED_ERROR, 1e-4, EPS), 1, 1);

        assertThat(training.ending()).contains(Ending.CONVERGED);
        assertThat(training.iteration()).isLessThan(10);
    }

    @Test
    void aStateFromALaterReleaseIsRefused() throws Exception {
        Settings settings = settings(Loss.LOGISTIC, 1e-4, EPS);
        try (InMemory data = new InMemory(file("1 1:1", "-1 1:2"), settings, 1, 1)) {
            Problem problem = InMemory.survey(data, settings);

            assertThatThrownBy(() -> resume(new byte[] {-1, -1, -1, -5}, problem, data))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("state version 5");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "SHORT_ROWS, SEVERAL",
        "LONG_ROWS, OUTLIER",
        "LONG_ROWS, OFFSET",
        "WIDE, OUTLIER",
        "WIDE, OFFSET",
        "WIDE_GAUSSIAN, SEVERAL"
    })
    void neitherWorkersNorOrderNorResumingChangeTheModel(Shape shape, Flaw flaw) throws Exception {
        AwkwardProblem awkward = AwkwardProblem.of(shape, flaw, 0);
        Path input = awkward.write(folder.resolve("rows"));
        Trained calm = InMemory.train(input, awkward.settings(), 1, 1);
        List<String> rows = new ArrayList<>(Files.readAllLines(input));
        Collections.shuffle(rows, new Random(1));

        try (InMemory data = new InMemory(Files.write(input, rows), awkward.settings(), 5, 2)) {
            Problem problem = InMemory.survey(data, awkward.settings());
            Fit training = InMemory.start(problem, data);
            while (training.step()) {
                ByteArrayOutputStream saved = new ByteArrayOutputStream();
                training.writeTo(new DataOutputStream(saved));
                training = resume(saved.toByteArray(), problem, data);
            }

            assertThat(new Trained(problem, training).text()).isEqualTo(calm.text());
            assertThat(training.iteration()).isEqualTo(calm.iteration());
            assertThat(training.ending()).isEqualTo(calm.ending());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1 1:1;-1 1:-1, 1e-6",
        "1 1:5;1 1:6;-1 1:4;-1 1:3, 0",
        "1 1:1;-1 1:1;1 1:2;-1 1:3;1 1:1 2:1, 1e-6",
        "1 1:1;-1 1:1;1 1:2;-1 1:3;1 1:1 2:1, 0"
    })
    void separableRowsWithoutAPenaltyHaveNoOptimum(String rows, double eps) throws Exception {
        Trained training = InMemory.train(file(rows.split(";")), settings(Loss.LOGISTIC, 0, eps), 1, 1);

        assertThat(training.ending()).contains(Ending.NO_OPTIMUM);
        assertThat(training.warning().orElseThrow()).contains("no optimum", "--lambda");
    }

    /**
     * Feature 1 is a level whose few rows all have the label 0. Features 2 and 3 are times in milliseconds that nearly
     * agree, so their weights cancel, and rounding those shows in the objective. Feature 4 may span 47 bits.
     */
    @ParameterizedTest
    @CsvSource({"logLoss, 1", "logLoss, 1e12", "poisson, 1", "poisson, 1e12"})
    void aSeparableLevelIsFoundAmongAwkwardColumns(String loss, double largest) throws Exception {
        Random random = new Random(1);
        String[] rows = new String[400];
        for (int i = 0; i < rows.length; i++) {
            long time = 1_700_000_000_000L + random.nextLong(30_000_000_000L);
            int delay = random.nextInt(5000);
            int label = i >= 5 && random.nextInt(5000) < delay ? 1 : 0;
            double amount = i == 5 || i == 6 ? largest : random.nextInt(1, 100) / 100.0;
            rows[i] = label + (i < 5 ? " 1:1" : "") + " 2:" + time + " 3:" + (time + delay) + " 4:" + amount;
        }

        Trained training = InMemory.train(file(rows), InMemoryJob.settings(Loss.named(loss), 0, 0), 1, 1);

        assertThat(training.ending()).contains(Ending.NO_OPTIMUM);
        assertThat(training.iteration()).isLessThan(200);
    }

    @Test
    void wideDataWithoutAPenaltyConvergesIfItHasAnOptimum() throws Exception {
        Path input = Needs.data("reuters_train.dat");
        Path regression = AwkwardProblem.of(Shape.WIDE, Flaw.NONE, 0).write(folder.resolve("rows"));
        Files.writeString(regression, "1\n2\n", StandardOpenOption.APPEND);

        assertThat(InMemory.train(input, settings(Loss.LOGISTIC, 0, EPS), 1, 1).ending())
                .contains(Ending.NO_OPTIMUM);
        // The two rows without features are each off by a half, and the other twenty are fitted exactly.
        Trained training = InMemory.train(regression, settings(Loss.SQUARED_ERROR, 0, EPS), 1, 1);
        assertThat(training.ending()).contains(Ending.CONVERGED);
        assertThat(training.objective()).isCloseTo(0.5 / 22, withinPercentage(1e-4));
    }

    /** Features 1 and 2 add up to the intercept's, and fit the means 2 and 7 of their rows. */
    @Test
    void redundantColumnsNeedNoPenalty() throws Exception {
        Path input = file("1 1:1", "3 1:1", "6 2:1", "8 2:1");

        Trained training = InMemory.train(input, settings(Loss.SQUARED_ERROR, 0, EPS), 1, 1);

        assertThat(training.ending()).contains(Ending.CONVERGED);
        assertThat(training.objective()).isCloseTo(1, withinPercentage(1e-10));
    }

    /** Feature 2 tells the labels apart by its last bit, which no model of doubles can use. */
    @ParameterizedTest
    @CsvSource({"0", "1e-4"})
    void aColumnBeyondADoublesPrecisionIsNamed(double lambda) throws Exception {
        String low = " 2:72000000000000000";
        String high = " 2:72000000000000016";
        Path input = file("1 1:1" + low, "2 1:-1" + low, "1.5 1:2" + low, "7 1:1" + high, "8" + high);

        Trained training = InMemory.train(input, settings(Loss.SQUARED_ERROR, lambda, EPS), 1, 1);

        assertThat(training.ending()).contains(Ending.STALLED);
        assertThat(training.fit().mayBeFar()).isTrue();
        assertThat(training.warning().orElseThrow()).contains("feature 2:");
    }

    /** The first two rows make the columns look equal to any precision, but the others need them to differ. */
    @ParameterizedTest
    @CsvSource({"0", "1e-4"})
    void columnsThatShareSentinelsAreNotTakenForRedundant(double lambda) throws Exception {
        String sentinels = " 1:3.4e38 2:3.4e38";
        Path input = file("1" + sentinels, "-1" + sentinels, "1 1:2", "-1 1:1", "-1 2:2", "1 2:1");

        Trained training = InMemory.train(input, settings(Loss.LOGISTIC, lambda, EPS), 1, 1);

        assertThat(training.ending()).contains(Ending.STALLED);
        assertThat(training.warning().orElseThrow()).containsPattern("feature [12]:");
    }

    @Test
    void aLargeEpsStopsEarlyAndIsNotCalledConverged() throws Exception {
        Trained training = InMemory.train(Needs.data("heart_scale"), settings(Loss.LOGISTIC, 1e-4, 0.1), 1, 1);

        assertThat(training.ending()).contains(Ending.WITHIN_EPS);
        assertThat(training.objective() / 0.33324688809).isBetween(1 + 1e-6, 1.1);
    }

    /** The wide file may take 2cc42dd's iterations, and its passes plus the three of one check. */
    @ParameterizedTest
    @CsvSource({"a9a, false, 10, 40", "reuters_train.dat, false, 36, 45", "reuters_train.dat, true, 35, 44"})
    void ordinaryDataTakesFewPasses(String name, boolean intercept, int iterations, int passes) throws Exception {
        Settings settings = InMemory.settings(Loss.LOGISTIC, intercept, Method.NEWTON, 1000);
        AtomicInteger count = new AtomicInteger();
        try (InMemory rows = new InMemory(Needs.data(name), settings, 1, 1)) {
            Data data = query -> {
                count.incrementAndGet();
                return rows.ask(query);
            };

            Trained training = InMemory.train(data, settings);

            assertThat(training.ending()).contains(Ending.CONVERGED);
            assertThat(training.iteration()).isLessThanOrEqualTo(iterations);
            assertThat(count.get()).isLessThanOrEqualTo(passes);
        }
    }

    private static Trained finishOld(String name, Path input, Settings settings) throws Exception {
        try (InMemory data = new InMemory(input, settings, 2, 1)) {
            Problem problem = InMemory.survey(data, settings);
            InputStream file = new ByteArrayInputStream(resource(name + ".checkpoint"));
            Fit training = CheckpointFile.read(
                    file,
                    name,
                    problem.identity(data),
                    state -> InMemory.resume(state, problem, data),
                    BadInputException::new);
            assertThat(training.iteration()).isPositive();
            assertThat(training.ending()).isEmpty();
            return Trained.finish(problem, training);
        }
    }

    private static Fit resume(byte[] state, Problem problem, Data data) throws Exception {
        return InMemory.resume(new DataInputStream(new ByteArrayInputStream(state)), problem, data);
    }

    private static Settings settings(Loss loss, double lambda, double eps) {
        return new Settings(
                loss, lambda, true, Method.NEWTON, 1000, eps, OptionalInt.empty(), OptionalInt.empty(), 0, 0);
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(ConvergenceTest.class.getResourceAsStream(name), name)) {
            return in.readAllBytes();
        }
    }

    private Path file(String... rows) throws IOException {
        return Files.write(folder.resolve("rows"), List.of(rows));
    }
}
