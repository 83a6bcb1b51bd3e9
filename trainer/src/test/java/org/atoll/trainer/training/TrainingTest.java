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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Collectors;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.Tile;
import org.atoll.trainer.passes.Loss;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrainingTest {
    private static final OptionalInt INFER = OptionalInt.empty();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "logLoss, newton, 4",
        "weightedLogLoss, newton, 4",
        "squaredError, newton, 1",
        "softmax, newton, 4",
        "poisson, newton, 4",
        "logLoss, gd, 15",
        "squaredError, gd, 15"
    })
    void theModelDependsOnNeitherWorkersNorCoresNorOrder(String loss, String method, int leastSteps) throws Exception {
        Settings settings = InMemory.settings(Loss.named(loss), true, Method.named(method), 15);
        List<String> rows = rows(1);
        Trained first = InMemory.train(file(rows), settings, 1, 1);
        assertThat(first.iteration()).isGreaterThanOrEqualTo(leastSteps);

        for (int workers : new int[] {2, 5, 40}) {
            Collections.shuffle(rows, new Random(workers));
            assertThat(InMemory.train(file(rows), settings, workers, 1 + workers % 3)
                            .text())
                    .isEqualTo(first.text());
        }
    }

    /** One worker's blocks give the common features tiles of their own, and forty workers' are too short for that. */
    @ParameterizedTest
    @ValueSource(ints = {12, 2000})
    void theModelDoesNotDependOnWhichColumnsHaveTilesOfTheirOwn(int features) throws Exception {
        Random random = new Random(1);
        List<String> rows = new ArrayList<>();
        while (rows.size() < 8000) {
            rows.add(random.doubles(6)
                    .mapToInt(uniform -> (int) Math.pow(features, uniform * uniform))
                    .distinct()
                    .mapToObj(index -> " " + index + ":" + random.nextInt(1, 3) * (index == 2 ? 100 : 1))
                    .collect(Collectors.joining("", Integer.toString(random.nextInt(2)), "")));
        }
        Path input = file(rows);
        Settings settings = InMemory.settings(Loss.LOGISTIC, true, Method.NEWTON, 3);
        assertThat(InMemory.shards(input, 1, IndexRange.ANY)
                        .get(0)
                        .blocks()
                        .get(0)
                        .tiles())
                .anyMatch(Tile::isOneColumn)
                .anyMatch(tile -> !tile.isOneColumn());

        Trained one = InMemory.train(input, settings, 1, 1);
        Trained forty = InMemory.train(input, settings, 40, 1);

        assertThat(one.text()).isEqualTo(forty.text());
        assertThat(one.objective()).isEqualTo(forty.objective());
    }

    @ParameterizedTest
    @EnumSource
    void aRunThatIsSavedAndResumedAtEveryIterationEndsTheSame(Method method) throws Exception {
        Settings settings = InMemory.settings(Loss.LOGISTIC, true, method, 25);
        Path input = file(rows(1));
        try (InMemory data = new InMemory(input, settings, 3, 1)) {
            Problem problem = InMemory.survey(data, settings);
            Fit training = InMemory.start(problem, data);
            while (training.step()) {
                ByteArrayOutputStream saved = new ByteArrayOutputStream();
                training.writeTo(new DataOutputStream(saved));
                assertThat((long) saved.size()).isCloseTo(training.stateBytes(), withinPercentage(10));
                training = InMemory.resume(
                        new DataInputStream(new ByteArrayInputStream(saved.toByteArray())), problem, data);
            }

            assertThat(new Trained(problem, training).text())
                    .isEqualTo(InMemory.train(input, settings, 1, 1).text());
        }
    }

    @Test
    void theIdentityFollowsTheRowsButNotTheirOrder() throws Exception {
        Map<String, String> identity = identity("1 1:1 2:3", "-1 1:2 2:4");

        assertThat(identity("-1.0 2:4 1:2", "+1 1:1 2:3")).isEqualTo(identity);
        assertThat(identity("-1 1:1 2:3", "1 1:2 2:4")).isNotEqualTo(identity);
        assertThat(identity("1 1:1 2:4", "-1 1:2 2:3")).isNotEqualTo(identity);
        assertThat(identity("1 1:3 2:1", "-1 1:2 2:4")).isNotEqualTo(identity);
    }

    @Test
    void zeroBasedDataGivesTheSameWeights() throws Exception {
        Settings settings = InMemory.settings(Loss.LOGISTIC, false, Method.NEWTON, 1000);

        assertThat(InMemory.train(file(rows(0)), settings, 2, 1).text())
                .isEqualTo(
                        InMemory.train(file(rows(1)), settings, 2, 1).text().replace("index_base 1", "index_base 0"));
    }

    @Test
    void optionsCanFixTheBaseAndTheWidth() throws Exception {
        Trained training = train(settings(Loss.LOGISTIC, 1e-4, OptionalInt.of(4), OptionalInt.of(0)), "4 1:1", "2 2:1");

        double[] weights = training.model().weights();
        assertThat(weights).containsExactly(0, weights[1], -weights[1], 0);
        assertThat(weights[1]).isPositive();
        assertThat(training.text())
                .startsWith("solver_type L2R_LR\nnr_class 2\nlabel 4 2\nnr_feature 4\nbias -1\nw\n0\n")
                .contains("\n0\n# atoll format 1 index_base 0 loss logLoss ");
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1e100, 1", "1e-100, 1", "1, 1e100", "1e-50, 1e50", "1e50, 1e-50"})
    void anExactFitIsFoundAtAnyScale(double x, double y) throws Exception {
        Trained training = train(
                settings(Loss.SQUARED_ERROR, 0, INFER, INFER),
                3 * y + " 1:" + x,
                -2 * y + " 3:1",
                y + " 1:" + x + " 3:1");

        assertThat(training.ending()).contains(Training.Ending.CONVERGED);
        assertThat(training.model().weights()[0]).isCloseTo(3 * y / x, withinPercentage(1e-3));
        assertThat(training.model().weights()[1]).isZero();
        assertThat(training.model().weights()[2]).isCloseTo(-2 * y, withinPercentage(1e-3));
    }

    @Test
    void separableRowsWithoutAPenaltyStillEnd() throws Exception {
        Settings settings = new Settings(Loss.LOGISTIC, 0, true, Method.NEWTON, 1000, 0, INFER, INFER, 0, 0);

        Trained training = train(settings, "1 1:1", "-1 1:-1");

        assertThat(training.ending()).contains(Training.Ending.NO_OPTIMUM);
        assertThat(training.objective()).isCloseTo(0, within(1e-12));
    }

    @Test
    void rowsWithoutFeaturesFitTheIntercept() throws Exception {
        Trained training = train(InMemory.settings(Loss.LOGISTIC, true, Method.NEWTON, 1000), "1", "1", "1", "0");

        assertThat(training.model().weights()).isEmpty();
        assertThat(training.model().intercepts()[0]).isCloseTo(Math.log(3), within(1e-5));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `# nothing`                | no rows
            1 1:1;1.0 2:1              | only the label 1.
            1 1:1;2 1:1;-3 1:1         | the labels -3, 1, 2.
            0.5 1:1;1 1:1              | the labels 0.5, 1.
            1;2;3;4;5;6;7;8;9;10;11;12 | 9, 10 and more.
            1 1:1;0 2:1e200            | feature 2 is larger than the limit
            1 1:1;0 4:1                | line 2, "0 4:1": in "4:1", the index is above 3, the highest that --dim 3
            1 3:1;0 0:1                | line 1, "1 3:1": in "3:1", the index is above 2
            """)
    void dataThatCannotBeFittedIsRefused(String rows, String message) {
        assertThatThrownBy(() -> train(settings(Loss.LOGISTIC, 1e-4, OptionalInt.of(3), INFER), rows.split(";")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void indexZeroContradictsABaseOfOne() {
        assertThatThrownBy(() -> train(settings(Loss.LOGISTIC, 1e-4, INFER, OptionalInt.of(1)), "1 1:1", "0 0:1"))
                .hasMessageContaining("line 2")
                .hasMessageContaining("--index-base 1");
    }

    private static Settings settings(Loss loss, double lambda, OptionalInt dimensions, OptionalInt indexBase) {
        return new Settings(
                loss, lambda, false, Method.NEWTON, 1000, Settings.DEFAULT_EPS, dimensions, indexBase, 0, 0);
    }

    private Trained train(Settings settings, String... rows) throws Exception {
        return InMemory.train(file(List.of(rows)), settings, 5, 1);
    }

    private Map<String, String> identity(String... rows) throws Exception {
        Settings settings = settings(Loss.LOGISTIC, 1e-4, INFER, INFER);
        try (InMemory data = new InMemory(file(List.of(rows)), settings, 1, 1)) {
            return InMemory.survey(data, settings).identity(data);
        }
    }

    private Path file(List<String> rows) throws IOException {
        return Files.write(folder.resolve("data"), rows);
    }

    /** Sorted by label and wider towards the end, so that shards differ in their classes and their widths. */
    private static List<String> rows(int indexBase) {
        Random random = new Random(7);
        List<String> rows = new ArrayList<>();
        for (int row = 0; row < 600; row++) {
            StringBuilder text = new StringBuilder(row < 200 ? "1" : "0");
            for (int feature = 0; feature < 10 + row / 20; feature += 1 + random.nextInt(3)) {
                double value = (random.nextGaussian() + (row < 200 ? 0.3 : 0)) / (1 + feature % 4 * 3);
                text.append(' ').append(feature + indexBase).append(':').append(value);
            }
            rows.add(text.toString());
        }
        return rows;
    }
}
