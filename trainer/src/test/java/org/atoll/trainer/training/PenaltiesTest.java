package org.atoll.trainer.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.atoll.examples.model.Model;
import org.atoll.trainer.harness.Needs;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.LibsvmExamples;
import org.atoll.trainer.model.ModelReader;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.solver.Newton;
import org.atoll.trainer.solver.Objective;
import org.atoll.trainer.solver.Penalty;
import org.atoll.trainer.solver.Point;
import org.atoll.trainer.table.Dialect;
import org.atoll.trainer.table.TableOptions;
import org.atoll.trainer.table.Texts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Softmax, L1, weights, paths and hashed indices, each against an answer found in another way. */
class PenaltiesTest {
    private static final double PERCENT = 1e-4;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "digits, softmax, true, 1e-2, 0, 0.0536682693128",
        "a9a, logLoss, false, 0, 1e-3, 0.3470350694",
        "heart_scale, softmax, true, 2e-4, 0, 0.33324688809"
    })
    void theOptimumIsReachedAndShown(
            String file, String loss, boolean intercept, double lambda, double l1, double optimum) throws Exception {
        Settings settings = InMemory.settings(Loss.named(loss), intercept, Method.NEWTON, 1000)
                .withPenalties(lambda, l1);
        InMemoryJob.Outcome outcome = new InMemoryJob(settings, null).train(1, Needs.data(file));
        assertThat(outcome.fit().objective()).isCloseTo(optimum, withinPercentage(PERCENT));
        assertThat(outcome.fit().ending())
                .as("after %d", outcome.fit().iteration())
                .contains(Training.Ending.CONVERGED);
        if (l1 > 0) {
            assertThat(Arrays.stream(outcome.model().weights())
                            .filter(w -> w != 0)
                            .count())
                    .isBetween(30L, 50L);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "heart_scale, logLoss, 0, 1e-2",
        "heart_scale, softmax, 1e-2, 1e-2",
        "housing_scale, squaredError, 1e-3, 0.3",
        "housing_scale, gamma, 1e-3, 0",
        "reuters_train.dat, logLoss, 1e-4, 0",
        "reuters_train.dat, logLoss, 0, 1e-3",
        "digits, softmax, 1e-2, 1e-2"
    })
    void theGapIsNeverBelowTheDistanceFromTheOptimum(String file, String loss, double lambda, double l1)
            throws Exception {
        Settings settings = InMemoryJob.settings(Loss.named(loss), lambda, l1);
        try (InMemory data = new InMemory(Needs.data(file), settings, 1, 1)) {
            Problem problem = InMemory.survey(data, settings);
            Objective objective = problem.objective(data).with(new Penalty(lambda, l1));
            Fit fit = InMemory.start(problem, data);
            Random random = new Random(1);
            double bound = 0;
            while (fit.step()) {
                double[] model = fit.vector().clone();
                model[model.length - 1] += random.nextGaussian() * Math.pow(10, -random.nextInt(6));
                for (double[] tried : List.of(model, fit.vector())) {
                    Point point = objective.at(tried).orElseThrow();
                    bound = Math.max(bound, point.objective() - new Newton(objective, point, 0).gap(0));
                }
            }
            assertThat(fit.ending()).contains(Training.Ending.CONVERGED);
            assertThat(bound).isBetween(0.99 * fit.objective(), fit.objective() * (1 + 1e-15));
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 0.01", "0, 0.001", "0.01, 0.001"})
    void softmaxConvergesUnderL1OnLevelsThatAddUpToTheIntercept(double lambda, double l1) throws Exception {
        Settings settings = InMemoryJob.settings(Loss.SOFTMAX, lambda, l1);

        Fit fit = new InMemoryJob(settings, InMemoryJob.label("species"))
                .train(1, Needs.data("penguins.csv"))
                .fit();

        assertThat(fit.ending()).contains(Training.Ending.CONVERGED);
    }

    @ParameterizedTest
    @CsvSource({"logLoss, 0", "weightedLogLoss, 0", "squaredError, 0", "softmax, 0.01"})
    void aWeightCountsAsSoManyCopiesOfItsRow(String loss, double l1) throws Exception {
        StringBuilder weighted = new StringBuilder("y,x,w\n");
        StringBuilder copies = new StringBuilder("y,x\n");
        Random random = new Random(1);
        for (int row = 0; row < 50; row++) {
            int label = random.nextInt(2);
            String cells = label + "," + (label + random.nextGaussian());
            weighted.append(cells + "," + row % 4 + "\n");
            copies.append((cells + "\n").repeat(row % 4));
        }
        Settings settings = InMemoryJob.settings(Loss.named(loss), 1e-2, l1);
        TableOptions options = new TableOptions("y", "w", "", Dialect.DEFAULT);
        Fit fit = new InMemoryJob(settings, options).train(1, file(weighted)).fit();
        double optimum = new InMemoryJob(settings, InMemoryJob.label("y"))
                .train(1, file(copies))
                .fit()
                .objective();
        assertThat(fit.ending()).contains(Training.Ending.CONVERGED);
        assertThat(fit.objective()).isCloseTo(optimum, withinPercentage(PERCENT));
    }

    @Test
    void foldsGiveTheSameBytesInAnyOrderAndThroughCheckpoints() throws Exception {
        List<String> rows = new ArrayList<>(Files.readAllLines(Needs.data("heart_scale")));
        Plan plan = new Plan(
                InMemoryJob.settings(Loss.LOGISTIC, 1e-4, 1),
                null,
                List.of(1e-4),
                List.of(0.005, 1.0, 0.0),
                3,
                false,
                0);
        InMemoryJob.Outcome first = new InMemoryJob(plan).train(1, Needs.data("heart_scale"));
        Collections.shuffle(rows, new Random(1));
        InMemoryJob.Outcome second = new InMemoryJob(plan)
                .interrupted()
                .train(3, file(String.join("\n", rows.subList(0, 99))), file(String.join("\n", rows.subList(99, 270))));
        assertThat(second.text()).isEqualTo(first.text());
        Search search = (Search) first.fit();
        assertThat(search.results()).hasSize(3).isEqualTo(((Search) second.fit()).results());
        assertThat(search.results().get(0).nonZeros()).isZero();
        assertThat(search.chosen().accuracy()).isBetween(0.78, 0.88);
        Settings best =
                InMemoryJob.settings(Loss.LOGISTIC, 1e-4, search.chosen().l1());
        assertThat(first.text()).isEqualTo(InMemory.jobModel(Needs.data("heart_scale"), best));
    }

    @Test
    void aSearchThatResumesWithAHigherLimitRepeatsTheFitsThatWereCutShort() throws Exception {
        assertResumesAsAFreshJob(
                Needs.data("heart_scale"),
                100,
                limit -> new Plan(
                        InMemory.settings(Loss.LOGISTIC, true, Method.NEWTON, limit),
                        null,
                        List.of(1e-2, 1e-4),
                        List.of(0.0),
                        3,
                        false,
                        0));
    }

    @Test
    void aSoftmaxSearchOnATableRepeatsTheFitsThatWereCutShort() throws Exception {
        assertResumesAsAFreshJob(
                Path.of("src/test/resources/search/path.csv"),
                1000,
                limit -> new Plan(
                        InMemory.settings(Loss.SOFTMAX, true, Method.NEWTON, limit),
                        InMemoryJob.label("y"),
                        List.of(1e-4, 1e-6, 1e-8),
                        List.of(0.0),
                        3,
                        false,
                        0));
    }

    private static void assertResumesAsAFreshJob(Path rows, int higherLimit, IntFunction<Plan> plans) throws Exception {
        InMemoryJob early = new InMemoryJob(plans.apply(2));
        byte[] saved = Texts.bytes(early.train(1, rows).fit()::writeTo);

        InMemoryJob.Outcome resumed = new InMemoryJob(plans.apply(higherLimit))
                .resuming(early.identity, saved)
                .train(1, rows);

        InMemoryJob.Outcome fresh = new InMemoryJob(plans.apply(higherLimit)).train(1, rows);
        assertThat(((Search) resumed.fit()).results()).isEqualTo(((Search) fresh.fit()).results());
        assertThat(resumed.text()).isEqualTo(fresh.text());
    }

    @Test
    void validationChoosesByTheFiguresThatPredictGives() throws Exception {
        Plan plan = new Plan(
                InMemoryJob.settings(Loss.LOGISTIC, 1e4, 0), null, List.of(1e4, 1e-2, 10.0), List.of(0.0), 0, true, 0);
        Path test = Needs.data("svmguide1.t");
        InMemoryJob.Outcome outcome = new InMemoryJob(plan).interrupted().train(2, Needs.data("svmguide1"), test);
        Search.Result chosen = ((Search) outcome.fit()).chosen();
        FittedModel model = ModelReader.read(file(outcome.text()).toString());
        Evaluation evaluation = new Evaluation(model, Evaluation.Labels.REQUIRED);
        evaluation.addAll(
                new LibsvmExamples(RowReader.open(test.toString(), IndexRange.ANY), model.features()),
                (row, scores) -> {});
        Map<String, Object> figures = evaluation.figures();
        assertThat(chosen.lambda()).isEqualTo(1e-2);
        assertThat(outcome.text()).endsWith(" loss logLoss lambda 0.01 l1 0\n");
        assertThat((Double) figures.get("log_loss")).isCloseTo(chosen.loss(), within(1e-9));
        assertThat((Double) figures.get("accuracy")).isCloseTo(chosen.accuracy(), within(1e-12));
    }

    @ParameterizedTest
    @ValueSource(longs = {160_000, 1_000_000, (1L << 32) / 13})
    void hashedIndicesGiveTheWeightsOfPlainOnes(long stride) throws Exception {
        Settings settings = InMemoryJob.settings(Loss.LOGISTIC, 1e-4, 0);
        String rows = Pattern.compile("(\\d+):")
                .matcher(Files.readString(Needs.data("heart_scale")))
                .replaceAll(pair -> Long.parseLong(pair.group(1)) * stride + ":");
        InMemoryJob.Outcome hashed =
                new InMemoryJob(settings, null).interrupted().train(1, file(rows));
        FittedModel plain = new InMemoryJob(settings, null)
                .train(1, Needs.data("heart_scale"))
                .model();
        assertThat(hashed.features()).isEqualTo(13);
        assertThat(hashed.text()).startsWith(stride < 1_000_000 ? "solver_type" : "{");
        assertThat(Model.load(file(hashed.text()))
                        .predict(new long[] {2, 13 * stride}, new double[] {5, 1})
                        .score())
                .isEqualTo(plain.weights()[12] + plain.intercepts()[0]);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInitialModelIsWhereTrainingStarts(boolean standardize) throws Exception {
        Settings settings = InMemoryJob.settings(Loss.SOFTMAX, 1e-2, 0);
        TableOptions options = new TableOptions(
                "species",
                "",
                "",
                List.of(),
                List.of(),
                List.of(),
                standardize ? TableOptions.Scaling.STANDARD : TableOptions.Scaling.NONE,
                Dialect.DEFAULT,
                "",
                "");
        InMemoryJob.Outcome first = new InMemoryJob(settings, options).train(1, Needs.data("penguins.csv"));
        FittedModel saved = ModelReader.read(file(first.text()).toString());
        Fit again = new InMemoryJob(settings, options)
                .from(saved)
                .train(1, Needs.data("penguins.csv"))
                .fit();
        assertThat(again.iteration()).isLessThan(first.fit().iteration() / 4);
        assertThat(again.objective()).isCloseTo(first.fit().objective(), withinPercentage(PERCENT));
    }

    /** Version 1 has no number before its iteration and its model, and that has every index. */
    @Test
    void anOlderCheckpointOfHashedIndicesResumes() throws Exception {
        Settings settings = InMemory.settings(Loss.LOGISTIC, true, Method.GD, 2);
        Path rows = file("1 3:1 1100000:2\n-1 3:2\n-1 70000:1\n1 70000:3\n");
        try (InMemory data = new InMemory(rows, settings, 1, 1)) {
            Problem everyIndex = InMemory.survey(data, settings);
            Fit old = InMemory.start(everyIndex, data);
            old.step();
            byte[] present = Texts.bytes(old::writeTo);
            byte[] state = Arrays.copyOfRange(present, Integer.BYTES, present.length);
            InMemoryJob.Outcome resumed = new InMemoryJob(settings, null)
                    .resuming(everyIndex.identity(data), state)
                    .train(1, rows);
            assertThat(resumed.features()).isEqualTo(3);
            assertThat(Arrays.mismatch(
                            resumed.model().weights(),
                            Trained.finish(everyIndex, old).model().weights()))
                    .isEqualTo(-1);
        }
    }

    private Path file(CharSequence text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rows", ""), text);
    }
}
