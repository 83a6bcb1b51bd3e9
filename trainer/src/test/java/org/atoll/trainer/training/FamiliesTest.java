package org.atoll.trainer.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import org.atoll.trainer.input.ShardLoader;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelReader;
import org.atoll.trainer.model.NamedFeatures;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.table.Dialect;
import org.atoll.trainer.table.TableExamples;
import org.atoll.trainer.table.TableOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Poisson, gamma and Tweedie regressions, and offsets. */
class FamiliesTest {
    private static final TableOptions WEIGHTED = new TableOptions("y", "w", "", Dialect.DEFAULT).withOffset("o");
    private static final TableOptions WITH_OFFSET = InMemoryJob.label("y").withOffset("o");

    @TempDir
    Path folder;

    private long state;

    /** The resource {@code families.py} has printed these optima, with glum and scikit-learn. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            1, 400, 8, 0.001, 0, false, 10, 0.613069365218
            1, 400, 8, 0.001, 0, true, 10, 0.788488339378
            1, 400, 8, 0, 0.01, true, 10, 0.810216190596
            1, 400, 8, 0.01, 0.01, true, 10, 0.814856376173
            1, 9000, 6000, 0.0001, 0, true, 4659, 0.550077085131
            1, 9000, 6000, 0, 0.0002, true, 4659, 0.781344852288
            1.5, 400, 8, 0.001, 0, false, 10, 0.885400614244
            1.5, 400, 8, 0.001, 0, true, 10, 1.039743040308
            1.5, 400, 8, 0, 0.01, true, 10, 1.064839207993
            1.5, 400, 8, 0.01, 0.01, true, 10, 1.070643320903
            1.5, 9000, 6000, 0.0001, 0, true, 4659, 0.785530797107
            1.5, 9000, 6000, 0, 0.0002, true, 4659, 1.018329449457
            2, 400, 8, 0.001, 0, false, 10, 0.226813638757
            2, 400, 8, 0.001, 0, true, 10, 0.368614738257
            2, 400, 8, 0, 0.01, true, 10, 0.386370859855
            2, 400, 8, 0.01, 0.01, true, 10, 0.388991014620
            2, 9000, 6000, 0.0001, 0, true, 4659, 0.257085646761
            2, 9000, 6000, 0, 0.0002, true, 4659, 0.392226464643
            """)
    void theOptimumIsThatOfGlumAndScikitLearn(
            double power, int rows, int zones, double lambda, double l1, boolean weighs, int features, double optimum)
            throws Exception {
        Path file = policies(rows, zones, power == 2 ? 0.5 : 0, weighs);
        TableOptions options = weighs ? WEIGHTED : InMemoryJob.label("y");
        InMemoryJob.Outcome outcome = new InMemoryJob(settings(power, lambda, l1), options).train(1, file);

        assertThat(outcome.features()).isEqualTo(features);
        assertThat(outcome.fit().ending()).contains(Training.Ending.CONVERGED);
        assertThat(outcome.fit().objective()).isCloseTo(optimum, withinPercentage(1e-4));
        // The file's model, scored as predict scores it, has that objective too.
        FittedModel saved = saved(outcome);
        double penalty = 0;
        double[] vector = outcome.fit().vector();
        for (int feature = 0; feature < features; feature++) {
            penalty += lambda / 2 * vector[feature] * vector[feature] + l1 * Math.abs(vector[feature]);
        }
        assertThat(figure(saved, file, options, "mean_deviance") / 2 + penalty)
                .isCloseTo(optimum, withinPercentage(1e-4));
    }

    @Test
    void theBytesDoNotDependOnWorkersOrCheckpoints() throws Exception {
        Path file = policies(400, 8, 0, true);
        List<String> lines = Files.readAllLines(file);
        Path first = Files.write(folder.resolve("first"), lines.subList(0, 100));
        Path second = write("second", lines.get(0) + "~" + String.join("~", lines.subList(100, lines.size())));
        Settings settings = settings(1.5, 1e-3, 1e-3);

        assertThat(new InMemoryJob(settings, WEIGHTED)
                        .interrupted()
                        .train(2, second, first)
                        .text())
                .isEqualTo(new InMemoryJob(settings, WEIGHTED).train(1, file).text());
    }

    /** An offset that is twice a feature can only take two from that feature's weight. */
    @ParameterizedTest
    @CsvSource({"LOGISTIC", "WEIGHTED_LOGISTIC", "SQUARED_ERROR", "GAMMA"})
    void everyLossOfOneScoreTakesAnOffset(Loss loss) throws Exception {
        Settings settings = InMemoryJob.settings(loss, 1e-12, 0);
        FittedModel plain = new InMemoryJob(settings, InMemoryJob.label("y"))
                .train(1, write("plain", "x,y~1,1~2,1~3,2~4,1~5,2~6,2~7,2"))
                .model();
        FittedModel shifted = saved(new InMemoryJob(settings, WITH_OFFSET)
                .train(1, write("shifted", "x,o,y~1,2,1~2,4,1~3,6,2~4,8,1~5,10,2~6,12,2~7,14,2")));

        assertThat(shifted.origin().offset()).isEqualTo("o");
        assertThat(shifted.weights()[0]).isCloseTo(plain.weights()[0] - 2, within(1e-3));
        assertThat(shifted.intercepts()[0]).isCloseTo(plain.intercepts()[0], within(1e-2));
    }

    @Test
    void theHeldOutLossIsHalfTheDevianceWithOffsetsAndWeights() throws Exception {
        Path training = Files.move(policies(300, 8, 0, true), folder.resolve("training"));
        Path heldOut = policies(400, 8, 0, true);
        Plan plan = new Plan(settings(1.5, 1, 0), WEIGHTED, List.of(1.0, 0.01), List.of(0.0), 0, true, 0);
        InMemoryJob.Outcome outcome = new InMemoryJob(plan).train(1, training, heldOut);

        assertThat(((Search) outcome.fit()).chosen().loss())
                .isCloseTo(figure(outcome.model(), heldOut, WEIGHTED, "mean_deviance") / 2, withinPercentage(1e-4));
    }

    /** The offsets are all that tells these labels apart, so folds that lost them would have a large loss. */
    @Test
    void anAutomaticPathKeepsTheOffsetsInItsFolds() throws Exception {
        StringBuilder rows = new StringBuilder("x,o,y");
        for (int row = 0; row < 60; row++) {
            rows.append("~" + row % 3 + "," + Math.log(1 + row) + "," + (1 + row) * (1 << row % 3));
        }
        Plan plan = new Plan(settings(1, 1, 0), WITH_OFFSET, List.of(), List.of(0.0), 3, false, 0);
        InMemoryJob.Outcome outcome = new InMemoryJob(plan).train(1, write("rows", rows.toString()));

        assertThat(((Search) outcome.fit()).chosen().loss()).isLessThan(1e-6);
        assertThat(outcome.model().weights()[0]).isCloseTo(Math.log(2), within(1e-4));
    }

    /** The best rate is 6 / 3, so the held-out row's mean is 8. */
    @Test
    void theBestConstantIsAddedToTheOffset() throws Exception {
        Path training = write("training", "x,o,y~1,0,1~2," + Math.log(2) + ",5");
        Path heldOut = write("held-out", "x,o,y~1," + Math.log(4) + ",4");
        Plan plan = new Plan(settings(1, 1, 0), WITH_OFFSET, List.of(1.0), List.of(0.0), 0, true, 0);
        Search search =
                (Search) new InMemoryJob(plan).train(1, training, heldOut).fit();

        assertThat(search.constantLoss().orElseThrow()).isCloseTo(4 * Math.log(0.5) + 4, within(1e-5));
    }

    @Test
    void aCheckpointsIdentityHasThePowerAndEachOffset() throws Exception {
        InMemoryJob job = new InMemoryJob(settings(1.5, 1, 0), WITH_OFFSET);
        job.train(1, write("rows", "x,o,y~1,0.5,1~2,0,3"));
        var first = job.identity;
        job.train(1, write("rows", "x,o,y~1,0,1~2,0.5,3"));

        assertThat(first).containsEntry("--power", "1.5").containsEntry("--offset", "o");
        assertThat(job.identity).isNotEqualTo(first);
    }

    @Test
    void anInitialModelMustHaveTheSameLink() throws Exception {
        Path rows = write("rows", "1 1:1~0 1:0.5~5 1:2~2 1:3");
        InMemoryJob.Outcome poisson = new InMemoryJob(settings(1, 1e-3, 0), null).train(1, rows);
        InMemoryJob.Outcome again =
                new InMemoryJob(settings(1, 1e-3, 0), null).from(saved(poisson)).train(1, rows);

        assertThat(poisson.text()).startsWith("solver_type TWEEDIE_LOG_LINK\n").endsWith(" power 1\n");
        assertThat(again.fit().iteration()).isLessThan(poisson.fit().iteration());
        assertThatThrownBy(() -> new InMemoryJob(InMemoryJob.settings(Loss.SQUARED_ERROR, 1, 0), null)
                        .from(poisson.model())
                        .train(1, rows))
                .hasMessageContaining("--initial-model cannot start --loss squaredError");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1   | x,o,y~1,0,1~2,0,-1    | line 3, column 3 "y", "-1": --loss poisson needs a label of 0 or more
            2   | x,o,y~1,0,1~2,0,0     | line 3, column 3 "y", "0": --loss gamma needs a label above 0
            1.5 | x,o,y~1,0,-0.1        | --loss tweedie --power 1.5 needs a label of 0 or more
            1   | x,o,y~1,0,many        | --loss poisson needs a number as the label
            1   | x,o,y~1,,1            | line 2, column 2 "o", "": a row's --offset must be a finite number
            1   | x,o,y~1,-inf,0        | remove a row whose exposure is 0
            1   | x,o,y~1,365,1         | Give the logarithm of the exposure
            1   | x,y~1,1               | has no column "o"
            """)
    void aBadRowIsRefusedInTrainingAndInValidation(double power, String rows, String message) throws IOException {
        Path good = write("good", "x,o,y~1,0,1");
        Path bad = write("bad", rows);
        Plan validating = new Plan(settings(power, 1, 0), WITH_OFFSET, List.of(1.0), List.of(0.0), 0, true, 0);

        assertThatThrownBy(() -> new InMemoryJob(settings(power, 1, 0), WITH_OFFSET).train(1, bad))
                .hasMessageContainingAll("bad", message);
        assertThatThrownBy(() -> new InMemoryJob(validating).train(1, good, bad))
                .hasMessageContainingAll("bad", message);
    }

    @ParameterizedTest
    @CsvSource({"1, -2, false, poisson needs a label of 0 or more", "2, 0, true, gamma needs a label above 0"})
    void aLibsvmLabelIsRefusedByItsLineInTheWholeFile(double power, String label, boolean validation, String message)
            throws IOException {
        Path file = write("rows", "1 1:1~~" + label + " 1:1");
        ShardLoader loader =
                new Plan(settings(power, 1, 0), null, List.of(1.0), List.of(0.0), 0, true, 0).loader(1 << 20);
        ShardLoader.Part lastLine = new ShardLoader.Part(
                Files.newInputStream(write("part", label + " 1:1")), file.toString(), validation, bytes -> {});

        assertThatThrownBy(() -> loader.read(lastLine))
                .hasMessageStartingWith(file + ", line 3, \"" + label + " 1:1\": --loss " + message);
    }

    @ParameterizedTest
    @ValueSource(doubles = {1, 12, 90})
    void anExposureInPlaceOfItsLogarithmGetsAWarning(double longest) throws Exception {
        Random random = new Random(1);
        StringBuilder plain = new StringBuilder("y,x,o");
        StringBuilder logarithms = new StringBuilder("y,x,o");
        for (int row = 0; row < 2000; row++) {
            double share = random.nextDouble(0.02, 1);
            String cells =
                    "~" + random.doubles(20).filter(each -> each < share / 2).count() + "," + row % 3 + ",";
            plain.append(cells + longest * share);
            // These are all above 0 too.
            logarithms.append(cells + Math.log(100 * longest * share));
        }
        InMemoryJob wrong = new InMemoryJob(settings(1, 1e-4, 0), WITH_OFFSET);
        InMemoryJob right = new InMemoryJob(settings(1, 1e-4, 0), WITH_OFFSET);

        wrong.train(1, write("plain", plain.toString()));
        right.train(1, write("logarithms", logarithms.toString()));

        assertThat(wrong.warnings).singleElement().asString().contains("looks like an exposure");
        assertThat(right.warnings).isEmpty();
    }

    private static Settings settings(double power, double lambda, double l1) {
        Loss loss = power == 1 ? Loss.POISSON : power == 2 ? Loss.GAMMA : Loss.TWEEDIE;
        OptionalInt any = OptionalInt.empty();
        return new Settings(loss, lambda, true, Method.NEWTON, 1000, Settings.DEFAULT_EPS, any, any, l1, power);
    }

    private FittedModel saved(InMemoryJob.Outcome outcome) throws IOException {
        return ModelReader.read(
                Files.writeString(folder.resolve("model"), outcome.text()).toString());
    }

    private static double figure(FittedModel model, Path file, TableOptions options, String name) throws IOException {
        Evaluation evaluation = new Evaluation(model, Evaluation.Labels.REQUIRED);
        NamedFeatures features = (NamedFeatures) model.features();
        evaluation.addAll(
                new TableExamples(Files.newInputStream(file), file.toString(), features, options, List.of()),
                (row, scores) -> {});
        return (Double) evaluation.figures().get(name);
    }

    private Path write(String name, String rows) throws IOException {
        return Files.writeString(folder.resolve(name), rows.replace('~', '\n') + "\n");
    }

    /** Makes the rows that {@code families.py} makes. */
    private Path policies(int rows, int zones, double leastLabel, boolean weighs) throws IOException {
        state = 1;
        StringBuilder text = new StringBuilder("age,value,zone,y" + (weighs ? ",o,w" : ""));
        for (int row = 0; row < rows; row++) {
            int age = draw(10);
            int value = draw(1000);
            int zone = draw(zones);
            String offsetAndWeight = "," + (draw(200) - 150) / 100.0 + "," + (1 + draw(3));
            double label = leastLabel + draw(1 + age / 2 + zone % 3);
            text.append("~" + age + "," + value + ",z" + zone + "," + label + (weighs ? offsetAndWeight : ""));
        }
        return write("policies", text.toString());
    }

    private int draw(int bound) {
        state = state * 48_271 % Integer.MAX_VALUE;
        return (int) (state % bound);
    }
}
